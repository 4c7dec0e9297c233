#include <cglm/struct.h>

#include "effects/plan.h"

typedef enum { LUT_TETRAHEDRAL, LUT_TRILINEAR } LutInterpolation;

typedef struct {
    Origin origin;
    AssetRef file;
    float intensity;
    LutInterpolation interpolation;
} Lut;

static const char *const interpolations[] = {"tetrahedral", "trilinear", NULL};

static const Field fields[] = {
    {FIELD(Lut, file, FIELD_ASSET), .required = true,
     .help = "A .cube file with a 3D table, a 1D table, or a 1D shaper and then a 3D table."},
    {FIELD(Lut, intensity, FIELD_NUMBER), "1", RANGE(0, 1), .help = "Mixes the result with the input."},
    {FIELD(Lut, interpolation, FIELD_ENUM), "\"tetrahedral\"", .names = interpolations,
     .help = "Between a 3D table's entries. Tetrahedral keeps greys grey."},
};

static const FieldTable table = {
    "lut", "Maps sRGB values through a look-up table, as Resolve and Photoshop save them.",
    FIELDS(Lut, fields)};

// A table's place for a colour, in entries, is colour * scale + offset.
static void plan_table(EffectPlan *plan, const Picture *picture, const char *name)
{
    plan_switch(plan, arena_printf(plan->arena, "has_%s", name), picture->grid.width > 0);
    if (picture->grid.width == 0)
        return;
    float last = picture->grid.width - 1;
    mat3s place;
    place.col[0] =
        glms_vec3_div(glms_vec3_fill(last), glms_vec3_sub(picture->domain_max, picture->domain_min));
    place.col[1] = glms_vec3_negate(glms_vec3_mul(picture->domain_min, place.col[0]));
    place.col[2] = glms_vec3_fill(last);
    pass_read(plan->apply, name, picture);
    pass_mat3(plan->apply, arena_printf(plan->arena, "%s_place", name), place);
}

static void plan_lut(EffectPlan *plan, const void *settings)
{
    const Lut *lut = settings;
    size_t earlier_errors = plan->problem->error_total;
    plan_table(plan, plan_picture(plan, (Picture){.kind = PICTURE_CUBE_CURVES, .asset = lut->file}),
               "curves");
    if (plan->problem->error_total == earlier_errors)
        plan_table(plan, plan_picture(plan, (Picture){.kind = PICTURE_CUBE_LATTICE, .asset = lut->file}),
                   "lattice");
}

const EffectDescriptor lut_effect = {
    .type = "lut",
    .settings = &table,
    // Teal shadows and orange light, in the smallest table there is.
    .example = "{\"file\": \"data:,LUT_3D_SIZE 2%0A0 .1 .2%0A1 .2 0%0A0 .7 .5%0A1 .9 .3%0A0 .3 .7%0A.9 .3 "
               ".6%0A.1 .8 .9%0A1 .95 .8%0A\"}",
    .plan = plan_lut,
};
