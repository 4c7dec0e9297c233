#include <cglm/struct.h>

#include "base/components.h"
#include "effects/filters.h"

typedef struct {
    Origin origin;
    Color color;
    float density, height, falloff, distance, noise, noise_size, shafts, anisotropy;
    vec3s wind;
    int seed, steps;
} VolumetricFog;

static const Field fields[] = {
    {FIELD(VolumetricFog, color, FIELD_COLOR), "\"#dde3ea\"",
     .help = "The fog's colour in white light. Its alpha is the most that it hides."},
    {FIELD(VolumetricFog, density, FIELD_NUMBER), RANGE(0, 1e6), .unit = "per metre",
     .help = "Its mean thickness at `height`. By default, 0.4 over the camera's distance."},
    {FIELD(VolumetricFog, height, FIELD_NUMBER), RANGE(-1e9, 1e9), .unit = "metres",
     .help = "The y above which it thins. By default, the bottom of the objects."},
    {FIELD(VolumetricFog, falloff, FIELD_NUMBER), RANGE(0, 1e6), .unit = "per metre",
     .help = "How fast it thins upward; 0 is even. By default, it fills the lower part of the view."},
    {FIELD(VolumetricFog, distance, FIELD_NUMBER), ABOVE(0, 1e9), .unit = "metres",
     .help = "The view depth at which it ends. By default, well behind what the camera aims at."},
    {FIELD(VolumetricFog, noise, FIELD_NUMBER), "0.8", RANGE(0, 1), .help = "How patchy it is."},
    {FIELD(VolumetricFog, noise_size, FIELD_NUMBER), ABOVE(0, 1e9), .unit = "metres",
     .help = "The size of a patch. By default, a third of the view's height where the camera aims."},
    {FIELD(VolumetricFog, wind, FIELD_VEC3), RANGE(-1e6, 1e6), .unit = "metres a second",
     .help = "How the patches drift with `time`. By default, a quarter of their size along x."},
    {FIELD(VolumetricFog, seed, FIELD_INT), "0", RANGE(0, 1000000000), .help = "Picks the patches."},
    {FIELD(VolumetricFog, shafts, FIELD_NUMBER), "0.75", RANGE(0, 1),
     .help = "The share of its light that is the sun's, and that shadows cut. The sun is the first "
             "directional light that casts a shadow, or else the first."},
    {FIELD(VolumetricFog, anisotropy, FIELD_NUMBER), "0.2", RANGE(-0.9, 0.9),
     .help = "How much brighter it is toward the sun: Henyey and Greenstein's g."},
    {FIELD(VolumetricFog, steps, FIELD_INT), "20", RANGE(4, 256),
     .help = "Along each ray. More are smoother and slower."},
};

static const FieldTable table = {"volumetric_fog",
                                 "Fog that drifts in patches and is lit by the sun, with shafts where its "
                                 "light gets past the objects. It leaves alpha alone.",
                                 FIELDS(VolumetricFog, fields)};

static void set_air(EffectPlan *plan, EffectPass *march, const VolumetricFog *fog)
{
    const EffectScene *scene = plan->scene;
    float ground = bounds_is_empty(scene->bounds) ? 0 : scene->bounds.min.y;
    pass_float(march, "density", PLAN_SETTING(plan, fog, density, 0.4f / scene->focus_depth));
    pass_float(march, "height", PLAN_SETTING(plan, fog, height, ground));
    pass_float(march, "falloff", PLAN_SETTING(plan, fog, falloff, 1.5f / scene->focus_span));

    float size = PLAN_SETTING(plan, fog, noise_size, scene->focus_span / 3);
    vec3s wind = {{size / 4, 0, 0}};
    TAKE_GIVEN(fog, wind, &wind);
    vec3s start = {{fog->seed % 1021 * 7.31f, fog->seed / 1021 % 1021 * 5.17f, fog->seed % 509 * 3.77f}};
    pass_float(march, "frequency", 1 / size);
    pass_vec3(march, "drift", glms_vec3_sub(start, glms_vec3_scale(wind, scene->time / size)));
}

static void plan_volumetric_fog(EffectPlan *plan, const void *settings)
{
    const VolumetricFog *fog = settings;
    const EffectScene *scene = plan->scene;
    float distance = PLAN_SETTING(plan, fog, distance, scene->focus_depth + 2.5f * scene->focus_span);
    EffectPass *march = plan_pass(plan, "march", plan_grid(plan, (int)ceilf(plan_share(plan, 1.0f / 240))));
    march->samples = 12 * fog->steps;
    pass_read(march, "depth", plan_picture(plan, (Picture){.kind = PICTURE_DEPTH}));
    set_air(plan, march, fog);
    pass_float(march, "distance", distance);
    plan_switch(plan, "has_sun", scene->has_sun);
    if (scene->has_sun) {
        pass_read(march, "shadow",
                  plan_picture(plan, (Picture){.kind = PICTURE_AIR_SHADOW, .distance = distance}));
        pass_vec3(march, "sun_direction", scene->sun_direction);
        pass_vec3(plan->apply, "sun_light", scene->sun_light);
    }
    plan_by_depth(plan, march, 1);
}

const EffectDescriptor volumetric_fog_effect = {
    .type = "volumetric_fog",
    .settings = &table,
    .plan = plan_volumetric_fog,
    .reads_depth = true,
};
