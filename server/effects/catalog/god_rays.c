#include <cglm/struct.h>

#include "effects/filters.h"

typedef struct {
    Origin origin;
    const char *object;
    vec3s position;
    vec2s center;
    Color color;
    float intensity, length, size, reach;
} GodRays;

static const Field fields[] = {
    {FIELD(GodRays, object, FIELD_STRING),
     .help = "The name of an object that shines, in its own colour, where it is seen."},
    {FIELD(GodRays, position, FIELD_VEC3), RANGE(-1e9, 1e9), .unit = "metres",
     .help = "Or: the place in the world that the light comes from."},
    {FIELD(GodRays, center, FIELD_VEC2), RANGE(-1e5, 1e5), .unit = "pixels",
     .help = "Or: its place in the frame. With none of the three it is the sun, drawn in to just outside the "
             "frame if it is further off."},
    {FIELD(GodRays, color, FIELD_COLOR), "\"#fff1d6\"", .help = "The colour of the rays."},
    {FIELD(GodRays, intensity, FIELD_NUMBER), "0.6", RANGE(0, 100), .help = "Their strength."},
    {FIELD(GodRays, length, FIELD_NUMBER), "1", RANGE(0, 1),
     .help = "The share of its way to the light over which a pixel gathers rays."},
    {FIELD(GodRays, size, FIELD_NUMBER), ABOVE(0, 1e5), .unit = "pixels",
     .help = "The radius of the bright sky around the light, unless that is an object. By default, 40% of "
             "the frame's shorter side."},
    {FIELD(GodRays, reach, FIELD_NUMBER), ABOVE(0, 1e6), .unit = "pixels",
     .help = "Rays fade to nothing, in a smoothstep, at this distance from the light. By default, 80% of the "
             "frame's diagonal."},
};

static void check(const void *settings, Problem *problem)
{
    const GodRays *rays = settings;
    if (GIVEN(rays, object) + GIVEN(rays, position) + GIVEN(rays, center) > 1)
        problem_at(problem, rays->origin.pointer, "give only one of \"object\", \"position\" and \"center\"");
    if (GIVEN(rays, object) && GIVEN(rays, size))
        place_fail(key_place(&rays->origin, "size", problem), "an \"object\" shines at its own size");
}

static const FieldTable table = {"god_rays",
                                 "Streaks of light that fan out from the sun, a point or an object, and that "
                                 "nearer objects cut. The open sky and bright pixels near the light shine.",
                                 FIELDS(GodRays, fields), .check = check};

enum { STREAK_PASSES = 3, STREAK_TAPS = 6 }; // fx_streak() in god_rays.glsl must take as many taps

// The pixel that light comes from, given the way to it from the camera. One far outside the frame, or behind
// the camera, would leave no rays, so it is drawn in along its bearing.
static vec2s pixel_toward(const EffectScene *scene, vec3s way, bool is_point)
{
    const float margin = 1.15f;
    vec2s offset = {
        {scene->focal.x * glms_vec3_dot(way, scene->right), -scene->focal.y * glms_vec3_dot(way, scene->up)}};
    float divisor = scene->orthographic ? (float)is_point : glms_vec3_dot(way, scene->forward);
    float outside = MAX(fabsf(offset.x) / scene->width, fabsf(offset.y) / scene->height) * 2 / margin;
    if (MAX(divisor, outside) <= 0)
        return (vec2s){{scene->center.x, scene->height * (1 - margin) / 2}};
    return glms_vec2_add(scene->center, glms_vec2_divs(offset, MAX(divisor, outside)));
}

typedef struct {
    vec2s pixel;
    float depth; // surfaces beyond it do not block the light
} LightSource;

static LightSource light_at(const EffectScene *scene, vec3s point)
{
    vec3s way = glms_vec3_sub(point, scene->eye);
    return (LightSource){pixel_toward(scene, way, true), glms_vec3_dot(way, scene->forward)};
}

static LightSource find_light(EffectPlan *plan, const GodRays *rays)
{
    const EffectScene *scene = plan->scene;
    float distant = scene->focus_depth + 2 * scene->focus_span;
    if (rays->object) {
        Bounds bounds = plan_object_bounds(plan, rays->object, "object");
        return light_at(scene, bounds_is_empty(bounds) ? scene->eye : bounds_center(bounds));
    }
    if (GIVEN(rays, position))
        return light_at(scene, rays->position);
    if (GIVEN(rays, center))
        return (LightSource){rays->center, distant};
    vec3s way = scene->has_sun ? glms_vec3_negate(scene->sun_direction) : scene->up;
    return (LightSource){pixel_toward(scene, way, false), distant};
}

static void plan_god_rays(EffectPlan *plan, const void *settings)
{
    const GodRays *rays = settings;
    LightSource light = find_light(plan, rays);
    vec2s light_uv = {{light.pixel.x / plan->scene->width, light.pixel.y / plan->scene->height}};
    int texel = (int)ceilf(plan_share(plan, 1.0f / 240));
    plan_switch(plan, "has_object", rays->object != NULL);
    plan_switch(plan, "has_depth", plan->scene->has_objects);

    EffectPass *pass = plan_pass(plan, "shine", plan_grid(plan, texel));
    pass_read(pass, "source", plan_picture(plan, (Picture){.kind = PICTURE_ROUGH_INPUT}));
    if (rays->object) {
        StringList names = {(const char **)&rays->object, 1};
        pass_read(pass, "seen", plan_picture(plan, (Picture){.kind = PICTURE_OBJECTS, .objects = names}));
    } else if (plan->scene->has_objects) {
        pass_read(pass, "depth", plan_picture(plan, (Picture){.kind = PICTURE_DEPTH}));
    }
    pass_vec2(pass, "spread", plan_quarter_texel(plan, texel));
    pass_vec2(pass, "light", light_uv);
    pass_float(pass, "light_depth", MAX(light.depth, 1e-6f));
    pass_float(pass, "size", PLAN_SETTING(plan, rays, size, plan_share(plan, 0.4f)));

    // Each pass fills the gaps between the taps of the one before, so 18 taps do the work of 216.
    float shrink = 1 - 0.97f * rays->length; // of the distance to the light
    for (int i = 0; i < STREAK_PASSES; i++) {
        const Picture *source = pass->result;
        pass = plan_pass(plan, "streak", source->grid);
        pass->samples = 2 * STREAK_TAPS;
        pass_read(pass, "rays", source);
        pass_vec2(pass, "light", light_uv);
        shrink = powf(shrink, 1.0f / STREAK_TAPS);
        pass_float(pass, "shrink", shrink);
    }
    pass_read(plan->apply, "rays", pass->result);
    pass_vec2(plan->apply, "light", light_uv);
    float diagonal = hypotf(plan->scene->width, plan->scene->height);
    pass_float(plan->apply, "reach", PLAN_SETTING(plan, rays, reach, 0.8f * diagonal));
}

const EffectDescriptor god_rays_effect = {
    .type = "god_rays",
    .settings = &table,
    .plan = plan_god_rays,
};
