// The lights and cameras that nodes carry.
#include <cglm/util.h>

#include "formats/gltf/reader.h"

static float positive(Reader *reader, Json object, const char *key)
{
    Json member = gltf_require(reader, object, key);
    float number = gltf_number(reader, object, key, 0);
    if (number <= 0)
        gltf_fail(reader, member, "must be above 0, not %g", number);
    return number;
}

static PosedLight read_light(Reader *reader, Json json)
{
    static const char *const names[] = {"directional", "point", "spot", NULL};
    static const LightType types[] = {LIGHT_DIRECTIONAL, LIGHT_POINT, LIGHT_SPOT};
    gltf_require(reader, json, "type");
    PosedLight light = {.type = types[gltf_choice(reader, json, "type", names)], .color = {{1, 1, 1}}};
    gltf_numbers(reader, json, "color", light.color.raw, 3);
    float intensity = glm_max(gltf_number(reader, json, "intensity", 1), 0);
    for (int i = 0; i < 3; i++)
        light.color.raw[i] = glm_clamp_zo(light.color.raw[i]) * intensity;
    light.range = glm_max(gltf_number(reader, json, "range", 0), 0);

    Json spot = gltf_object(reader, json, "spot");
    light.outer_angle = glm_clamp(glm_deg(gltf_number(reader, spot, "outerConeAngle", GLM_PI_4f)), 0, 90);
    light.inner_angle =
        glm_clamp(glm_deg(gltf_number(reader, spot, "innerConeAngle", 0)), 0, light.outer_angle);
    return light;
}

void gltf_read_lights(Reader *reader)
{
    for (size_t i = 0; i < reader->lights.count; i++) {
        PosedLight light = read_light(reader, reader->lights.items[i]);
        *LIST_PUSH(reader->arena, &reader->graph->lights) = light;
    }
}

static PosedCamera read_camera(Reader *reader, Json json)
{
    static const char *const types[] = {"perspective", "orthographic", NULL};
    int type = gltf_choice(reader, json, "type", types);
    gltf_require(reader, json, types[type]);
    Json lens = gltf_object(reader, json, types[type]);
    PosedCamera camera = {.orthographic = type == 1};
    camera.near = glm_max(gltf_number(reader, lens, "znear", 0), 0);
    camera.far = gltf_number(reader, lens, "zfar", 0);
    if (camera.far <= camera.near)
        camera.far = 0;
    if (camera.orthographic)
        camera.view_height = 2 * glm_clamp(fabsf(gltf_number(reader, lens, "ymag", 1)), 1e-9f, 1e9f);
    else
        camera.fov = glm_min(glm_deg(positive(reader, lens, "yfov")), 179);
    return camera;
}

void gltf_read_cameras(Reader *reader)
{
    reader->model->camera_names = gltf_names(reader, &reader->cameras);
    for (size_t i = 0; i < reader->cameras.count; i++) {
        PosedCamera camera = read_camera(reader, reader->cameras.items[i]);
        camera.index = (int)i;
        *LIST_PUSH(reader->arena, &reader->graph->cameras) = camera;
    }
}
