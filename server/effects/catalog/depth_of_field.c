#include <cglm/struct.h>

#include "effects/filters.h"

typedef struct {
    Origin origin;
    float focus_distance, focus_range, radius;
    const char *focus_object;
} DepthOfField;

static const Field fields[] = {
    {FIELD(DepthOfField, focus_distance, FIELD_NUMBER), ABOVE(0, 1e9), .unit = "metres",
     .help = "The view depth that is sharp. By default, that of what the camera aims at."},
    {FIELD(DepthOfField, focus_object, FIELD_STRING), .help = "Or: the name of the object to keep sharp."},
    {FIELD(DepthOfField, focus_range, FIELD_NUMBER), RANGE(0, 1e9), .unit = "metres",
     .help = "The depth of the sharp zone, centred on the focus. By default, the object's own depth, or else "
             "15% of the view's height there."},
    {FIELD(DepthOfField, radius, FIELD_NUMBER), RANGE(0, 256), .unit = "pixels",
     .help = "The radius of the blur at infinity, and the most that anything gets. By default, 2.5% of the "
             "frame's shorter side."},
};

static void check(const void *settings, Problem *problem)
{
    const DepthOfField *lens = settings;
    if (GIVEN(lens, focus_distance) && GIVEN(lens, focus_object))
        place_fail(key_place(&lens->origin, "focus_object", problem),
                   "give either this or \"focus_distance\"");
}

static const FieldTable table = {
    "depth_of_field",
    "Blurs what is out of focus into discs, as a lens does. At view depth z, their radius is `radius` * |z - "
    "s| / z, where s is the nearest sharp depth.",
    FIELDS(DepthOfField, fields), .check = check};

// The nearest and the farthest sharp view depth.
static vec2s sharp_zone(EffectPlan *plan, const DepthOfField *lens)
{
    const EffectScene *scene = plan->scene;
    float focus = PLAN_SETTING(plan, lens, focus_distance, scene->focus_depth);
    float range = 0.15f * scene->focus_span * (scene->orthographic ? 1 : focus / scene->focus_depth);
    Bounds bounds =
        lens->focus_object ? plan_object_bounds(plan, lens->focus_object, "focus_object") : BOUNDS_EMPTY;
    if (!bounds_is_empty(bounds)) {
        focus = glms_vec3_dot(glms_vec3_sub(bounds_center(bounds), scene->eye), scene->forward);
        range = glms_vec3_dot(bounds_size(bounds), glms_vec3_abs(scene->forward));
    }
    range = PLAN_SETTING(plan, lens, focus_range, range);
    return (vec2s){{focus - range / 2, focus + range / 2}};
}

// Glass shows what is behind it, but for its rim, which is mostly reflection.
static const Picture *plan_depth(EffectPlan *plan)
{
    const EffectScene *scene = plan->scene;
    PictureKind kind = scene->has_glass || scene->has_catchers ? PICTURE_DEPTH_IN_FOCUS : PICTURE_DEPTH;
    const Picture *depth = plan_picture(plan, (Picture){.kind = kind});
    if (!scene->has_glass)
        return depth;
    EffectPass *pass = plan_pass(plan, "with_rims", depth->grid);
    pass->result->channels = 1;
    pass->result->is_exact = true;
    pass_read_texels(pass, "depth", depth);
    pass_read_texels(pass, "nearest", plan_picture(plan, (Picture){.kind = PICTURE_DEPTH}));
    pass_read_texels(pass, "normals", plan_picture(plan, (Picture){.kind = PICTURE_NORMALS}));
    return pass->result;
}

enum { CELL_TEXELS = 4 }; // along a cell in which the foreground's widest disc is noted

static void plan_depth_of_field(EffectPlan *plan, const void *settings)
{
    const DepthOfField *lens = settings;
    float radius = PLAN_SETTING(plan, lens, radius, plan_share(plan, 0.025f));
    int texel = 1 + (int)(radius / 10); // the disc spans at most 20 texels, which its taps can fill
    PictureGrid grid = plan_grid(plan, texel);
    vec2s zone = sharp_zone(plan, lens);

    const Picture *depth = plan_depth(plan);
    EffectPass *points = plan_pass(plan, "points", grid);
    points->result->is_exact = true;
    // Up to this size, its four taps lie on pixels' centres.
    (texel <= 2 ? pass_read_texels : pass_read)(points, "source",
                                                plan_picture(plan, (Picture){.kind = PICTURE_ROUGH_INPUT}));
    pass_read_texels(points, "depth", depth);
    EffectPass *foreground = plan_pass(plan, "foreground", grid);
    foreground->result->channels = 1;
    pass_read_texels(foreground, "packed", points->result);
    const Picture *cells =
        plan_greatest_near(plan, foreground->result, CELL_TEXELS * texel, glms_vec2_zero());
    const Picture *widest =
        plan_greatest_near(plan, cells, CELL_TEXELS * texel, glms_vec2_fill(radius + texel));
    EffectPass *gather = plan_pass(plan, "gather", grid);
    pass_read_texels(gather, "widest", widest);
    pass_read_texels(gather, "packed", points->result);
    gather->samples = 56;
    EffectPass *fill = plan_pass(plan, "fill", grid);
    pass_read(fill, "blurred", gather->result);
    pass_read_texels(fill, "packed", points->result);
    pass_read_texels(plan->apply, "depth", depth);
    pass_read(plan->apply, "blurred", fill->result);
    pass_read(plan->apply, "spill", plan_gaussian(plan, foreground->result, radius / 3));

    EffectPass *passes[] = {points, gather, fill, foreground, plan->apply};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        pass_float(passes[i], "radius", radius);
        pass_float(passes[i], "texel", texel);
        pass_vec2(passes[i], "spread", plan_quarter_texel(plan, texel));
        pass_vec2(passes[i], "zone", zone);
        pass_float(passes[i], "flat_span", plan->scene->orthographic ? plan->scene->focus_span : 0);
    }
}

const EffectDescriptor depth_of_field_effect = {
    .type = "depth_of_field",
    .settings = &table,
    .plan = plan_depth_of_field,
};
