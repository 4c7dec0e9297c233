#include "world/lighting.h"

#include <cglm/struct/vec3.h>

#include "base/limit.h"

extern const EffectDescriptor tone_map_effect;

// With neither lights nor an environment, a scene gets the studio, dimmed to make room for a key light.
#define DEFAULT_STUDIO_INTENSITY 0.54f
#define KEY_INTENSITY 0.57f
#define KEY_DIRECTION ((vec3s){{0.7f, -1, -0.55f}})
#define KEY_SOFTNESS_SHARE 0.012f // of the view's height at its target
#define KEY_TRACED_DIAMETER 30.0f // in degrees: a soft box

LightCone light_cone(const Light *light)
{
    if (light->type != LIGHT_SPOT)
        return (LightCone){0, 1};
    float outer = cosf(glm_rad(light->outer_angle));
    float scale = 1 / MAX(cosf(glm_rad(light->inner_angle)) - outer, 1e-5f);
    return (LightCone){scale, -outer * scale};
}

static Light key_light(const View *view, LightingMethod method)
{
    float height =
        view_pixel_size(view, glms_vec3_distance(view->position, view->target)) * (float)view->height;
    return (Light){
        .type = LIGHT_DIRECTIONAL,
        .light = glms_vec3_broadcast(KEY_INTENSITY),
        .direction = glms_vec3_normalize(KEY_DIRECTION),
        .cast_shadow = true,
        .has_soft_shadow = true,
        .shadow_softness = height * KEY_SOFTNESS_SHARE,
        .angular_diameter = method == LIGHTING_TRACED ? KEY_TRACED_DIAMETER : 0,
    };
}

static Light scene_light(const SceneLight *light)
{
    View aim;
    view_aim(&aim, light->direction, (vec3s){{0, 1, 0}});
    return (Light){
        .type = light->type,
        .light = glms_vec3_scale(glms_vec3(color_linear(light->color)), light->intensity),
        .position = light->position,
        .direction = aim.forward,
        .inner_angle = MIN(light->inner_angle, light->outer_angle),
        .outer_angle = light->outer_angle,
        .cast_shadow = GIVEN(light, cast_shadow)
                           ? light->cast_shadow
                           : light->type == LIGHT_DIRECTIONAL || light->type == LIGHT_AREA,
        .has_soft_shadow = GIVEN(light, shadow_softness),
        .shadow_softness = light->shadow_softness,
        .angular_diameter = light->angular_diameter,
        .radius = light->radius,
        .has_size = light->type == LIGHT_AREA || GIVEN(light, angular_diameter) || GIVEN(light, radius),
        .size = light->size,
    };
}

static ToneMapping tone_mapping(const Scene *scene)
{
    if (GIVEN(&scene->camera, tone_mapping))
        return scene->camera.tone_mapping;
    for (size_t i = 0; i < scene->effects.count; i++)
        if (scene->effects.items[i].enabled && scene->effects.items[i].descriptor == &tone_map_effect)
            return TONE_NONE;
    return TONE_NEUTRAL;
}

static bool takes_light(const Item *item)
{
    return item->material->type != MATERIAL_UNLIT;
}

static const Light *find_sun(LightList lights)
{
    const Light *sun = NULL;
    for (const Light *light = lights.items; light < lights.items + lights.count; light++)
        if (light->type == LIGHT_DIRECTIONAL && (!sun || (light->cast_shadow && !sun->cast_shadow)))
            sun = light;
    return sun;
}

bool lighting_resolve(FrameContext *context, const Scene *scene, const View *view, ItemList items,
                      LightList model_lights, Lighting *lighting)
{
    *lighting = (Lighting){
        .environment = scene->environment,
        .tone_mapping = tone_mapping(scene),
        .exposure_gain = exp2f(scene->camera.exposure),
    };
    if (scene->environment.from_background)
        lighting->environment.image = scene->background.image;
    bool is_default = !GIVEN(scene, lights) && !GIVEN(scene, environment);
    if (is_default) {
        lighting->environment.intensity = DEFAULT_STUDIO_INTENSITY;
        *LIST_PUSH(context->arena, &lighting->lights) = key_light(view, scene->lighting);
    }
    size_t casting = 0;
    for (size_t i = 0; i < scene->lights.count; i++) {
        Light light = scene_light(&scene->lights.items[i]);
        if (light.type == LIGHT_AMBIENT) {
            lighting->ambient = glms_vec3_add(lighting->ambient, light.light);
        } else {
            *LIST_PUSH(context->arena, &lighting->lights) = light;
            casting += light.cast_shadow;
        }
    }
    for (size_t i = 0; i < model_lights.count; i++)
        *LIST_PUSH(context->arena, &lighting->lights) = model_lights.items[i];
    lighting->sun = find_sun(lighting->lights);
    lighting->has_environment =
        GIVEN(scene, environment) || (is_default && (items_any(items, takes_light) || scene->decals.count));
    // The default key light is part of the studio, and is not counted as casting.
    lighting->environment_casts =
        scene->lighting == LIGHTING_RASTER && lighting->has_environment &&
        lighting->environment.intensity > 0 &&
        (GIVEN(&scene->environment, cast_shadow) ? scene->environment.cast_shadow : casting == 0);

    Place place = {context->problem, "/lights", NULL};
    return limit_allows(LIMIT_LIGHTS, (double)(scene->lights.count + model_lights.count), place) &&
           limit_allows(LIMIT_SHADOW_MAPS, (double)casting, place);
}
