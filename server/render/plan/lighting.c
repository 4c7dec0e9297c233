#include "render/plan/lighting.h"

#include <string.h>

#include <cglm/struct/vec3.h>

#include "base/limit.h"
#include "render/environment.h"

// With neither lights nor an environment, a scene gets the studio, dimmed to make room for a key light.
#define DEFAULT_STUDIO_INTENSITY 0.54f
#define KEY_INTENSITY 0.57f
#define KEY_DIRECTION ((vec3s){{0.7f, -1, -0.55f}})
#define KEY_SOFTNESS_SHARE 0.012f // of the view's height at its target

static Light key_light(const View *view)
{
    float height =
        view_pixel_size(view, glms_vec3_distance(view->position, view->target)) * (float)view->height;
    return (Light){
        .type = LIGHT_DIRECTIONAL,
        .light = glms_vec3_broadcast(KEY_INTENSITY),
        .direction = glms_vec3_normalize(KEY_DIRECTION),
        .cast_shadow = true,
        .shadow_softness = height * KEY_SOFTNESS_SHARE,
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
        .cast_shadow = GIVEN(light, cast_shadow) ? light->cast_shadow : light->type == LIGHT_DIRECTIONAL,
        .shadow_softness = light->shadow_softness,
    };
}

static ToneMapping tone_mapping(const Scene *scene)
{
    if (GIVEN(&scene->camera, tone_mapping))
        return scene->camera.tone_mapping;
    for (size_t i = 0; i < scene->effects.count; i++)
        if (scene->effects.items[i].enabled &&
            strcmp(scene->effects.items[i].descriptor->type, "tone_map") == 0)
            return TONE_NONE;
    return TONE_NEUTRAL;
}

static bool has_lit_item(const FramePlan *plan)
{
    for (size_t i = 0; i < plan->items.count; i++)
        if (plan->items.items[i].surface->type != MATERIAL_UNLIT)
            return true;
    return false;
}

bool lighting_plan(Frame *frame, LightList model_lights)
{
    const Scene *scene = frame->scene;
    RenderContext *context = frame->context;
    Lighting *lighting = &frame->plan->lighting;
    *lighting = (Lighting){
        .environment_spec = scene->environment,
        .tone_mapping = tone_mapping(scene),
        .exposure_gain = exp2f(scene->camera.exposure),
    };
    bool is_default = !GIVEN(scene, lights) && !GIVEN(scene, environment);
    if (is_default) {
        lighting->environment_spec.intensity = DEFAULT_STUDIO_INTENSITY;
        *LIST_PUSH(context->arena, &lighting->lights) = key_light(&frame->view);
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

    Place place = {context->problem, "/lights", NULL};
    if (!limit_allows(LIMIT_LIGHTS, (double)(scene->lights.count + model_lights.count), place) ||
        !limit_allows(LIMIT_SHADOW_MAPS, (double)casting, place))
        return false;
    if (GIVEN(scene, environment) || (is_default && (has_lit_item(frame->plan) || scene->decals.count))) {
        lighting->environment = environment_load(context, &lighting->environment_spec);
        return lighting->environment;
    }
    return true;
}
