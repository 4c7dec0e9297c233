#include <cglm/struct.h>

#include "effects/filters.h"

typedef struct {
    Origin origin;
    float radius, intensity;
    int samples;
    Color color;
} Ssao;

static const Field fields[] = {
    {FIELD(Ssao, radius, FIELD_NUMBER), ABOVE(0, 1e6), .unit = "metres",
     .help = "How far a surface shades its neighbours. By default, 8% of the view's height where the camera "
             "aims."},
    {FIELD(Ssao, intensity, FIELD_NUMBER), "1", RANGE(0, 10), .help = "How dark creases get."},
    {FIELD(Ssao, samples, FIELD_INT), "12", RANGE(4, 64),
     .help = "For each pixel, rounded down to a multiple of 4 and at least 8: 4 to 11 give one picture. More "
             "are smoother and slower."},
    {FIELD(Ssao, color, FIELD_COLOR), "\"#000\"",
     .help = "What that light is multiplied by in the deepest crease."},
};

static const FieldTable table = {
    "ssao",
    "Ambient occlusion: takes ambient and environment light from creases, and from the ground where objects "
    "stand on it. Lamps, unlit colours and fog are left alone, wherever it stands in the stack.",
    FIELDS(Ssao, fields)};

static void plan_ssao(EffectPlan *plan, const void *settings)
{
    const Ssao *ssao = settings;
    const EffectScene *scene = plan->scene;
    float radius = PLAN_SETTING(plan, ssao, radius, 0.08f * scene->focus_span);
    int texel = (MIN(scene->width, scene->height) + AMBIENT_ROWS - 1) / AMBIENT_ROWS;
    plan_switch(plan, "is_enlarged", texel > 1);
    EffectPass *surfaces = plan_pass(plan, "surface", plan_grid(plan, texel));
    surfaces->result->is_exact = true;
    pass_read_texels(surfaces, "normals", plan_picture(plan, (Picture){.kind = PICTURE_NORMALS}));
    pass_read_texels(surfaces, "depth", plan_picture(plan, (Picture){.kind = PICTURE_DEPTH}));
    pass_mat3(surfaces, "view_axes",
              (mat3s){.col = {scene->right, glms_vec3_negate(scene->up), scene->forward}});

    EffectPass *pass = plan_pass(plan, "occlusion", surfaces->result->grid);
    pass->samples = 4 * ssao->samples;
    pass_read_texels(pass, "surfaces", surfaces->result);
    float first_pixel = floorf(0.5f * texel - 0.25f) + 0.5f; // as pixel_of() in the shader has it
    vec2s stride = glms_vec2_div(glms_vec2_fill(texel), scene->focal);
    vec2s first = glms_vec2_div(glms_vec2_sub(glms_vec2_fill(first_pixel), scene->center), scene->focal);
    pass_vec4(pass, "lens", (vec4s){{stride.x, stride.y, first.x, first.y}});
    pass_float(pass, "radius", radius);
    pass_float(pass, "most_reach", 0.4f * pass->result->grid.height);
    pass_float(pass, "perspective", !scene->orthographic);
    plan_by_depth(plan, pass, 2);
}

const EffectDescriptor ssao_effect = {
    .type = "ssao",
    .settings = &table,
    .example = "{\"intensity\": 1.5}",
    .plan = plan_ssao,
    .reads_depth = true,
    .dims_ambient = true,
};
