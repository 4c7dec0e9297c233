#include "render/surface/light_shader.h"

#include <cglm/struct.h>

#include "gpu/program.h"
#include "render/environment.h"
#include "render/shadow/shadows.h"

enum { LIGHT_VECTORS = 3 };

static const char *light_function(const Light *light)
{
    if (light->type == LIGHT_DIRECTIONAL)
        return "directional_light";
    return light->type == LIGHT_POINT && light->range == 0 ? "point_light" : "shaped_light";
}

// Neighbours of one kind that cast no shadow share a loop, which keeps 64 lights quick to compile.
static size_t append_light(const Frame *frame, size_t index, bool with_shadows, Buffer *defines)
{
    LightList lights = frame->plan->lighting.lights;
    const char *function = light_function(&lights.items[index]);
    if (with_shadows && lights.items[index].cast_shadow) {
        buffer_printf(defines, " take_light(%s(%zu), true, ", function, index);
        shadows_append_lookup(frame->plan->shadows, index, defines);
        buffer_append_text(defines, ");");
        return index + 1;
    }
    size_t end = index + 1;
    while (end < lights.count && light_function(&lights.items[end]) == function &&
           !(with_shadows && lights.items[end].cast_shadow))
        end++;
    buffer_printf(defines, " for (int i = %zu; i < %zu; i++) take_light(%s(i), false, 1.0);", index, end,
                  function);
    return end;
}

void lights_append_defines(const Frame *frame, bool with_shadows, Buffer *defines)
{
    const Lighting *lighting = &frame->plan->lighting;
    if (lighting->environment)
        buffer_append_text(defines, "#define ENVIRONMENT\n");
    shadows_append_defines(frame->plan->shadows, defines);
    buffer_printf(defines, "#define LIGHT_VECTORS %zu\n#define TAKE_EACH_LIGHT",
                  MAX(lighting->lights.count * LIGHT_VECTORS, 1));
    for (size_t index = 0; index < lighting->lights.count;)
        index = append_light(frame, index, with_shadows, defines);
    buffer_append_text(defines, "\n");
}

static void pack_light(const Light *light, vec3s eye, vec4s *vectors)
{
    // A spot's strength is (cos(angle) * scale + offset) squared, from 0 at its outer angle to 1 at its
    // inner.
    float scale = 0, offset = 1;
    if (light->type == LIGHT_SPOT) {
        float outer = cosf(glm_rad(light->outer_angle));
        scale = 1 / MAX(cosf(glm_rad(light->inner_angle)) - outer, 1e-5f);
        offset = -outer * scale;
    }
    vectors[0] = glms_vec4(light->light, light->range > 0 ? 1 / (light->range * light->range) : 0);
    vectors[1] = glms_vec4(glms_vec3_sub(light->position, eye), scale);
    vectors[2] = glms_vec4(glms_vec3_negate(light->direction), offset);
}

void lights_set_uniforms(const Frame *frame)
{
    const Lighting *lighting = &frame->plan->lighting;
    Gpu *gpu = frame->context->gpu;
    Arena scratch = {0};
    vec4s *vectors = ARENA_NEW(&scratch, vec4s, lighting->lights.count * LIGHT_VECTORS);
    for (size_t i = 0; i < lighting->lights.count; i++)
        pack_light(&lighting->lights.items[i], frame->view.position, vectors + i * LIGHT_VECTORS);
    glUniform4fv(uniform_location("u_lights"), (GLsizei)lighting->lights.count * LIGHT_VECTORS,
                 (const float *)vectors);
    arena_free(&scratch);
    uniform_vec3("u_ambient", lighting->ambient);
    if (lighting->environment)
        environment_set_uniforms(gpu, lighting->environment, &lighting->environment_spec);
    shadows_set_uniforms(gpu, frame->plan->shadows);
}

void display_append_defines(const Lighting *lighting, Buffer *defines)
{
    static const char *const curves[] = {[TONE_NEUTRAL] = "tone_neutral",
                                         [TONE_ACES] = "tone_aces",
                                         [TONE_AGX] = "tone_agx",
                                         [TONE_NONE] = "tone_none"};
    buffer_printf(defines, "#define TONE_CURVE %s\n", curves[lighting->tone_mapping]);
}

void display_set_uniforms(const Lighting *lighting)
{
    uniform_float("u_exposure_gain", lighting->exposure_gain);
}
