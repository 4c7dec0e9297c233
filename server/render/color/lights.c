#include "render/color/lights.h"

#include <string.h>

#include <cglm/struct.h>

#include "render/shadow/shadows.h"

// Up to this many shadows, and this many lights, each have their own code, which is faster to run. More share
// loops, which are far faster to compile, and which a hidden fragment leaves early.
enum { MOST_UNROLLED_SHADOWS = 4, MOST_UNROLLED_LIGHTS = 6 };
// A deferred program has no hidden fragments, and its uniforms do not travel with every triangle.
enum { MOST_UNROLLED_DEFERRED_LIGHTS = 24 };

// The functions of lights.glsl and shadows.glsl for one light.
typedef struct {
    const char *light;
    const char *shadow; // NULL: none
    bool is_soft, is_sized;
} LightCode;

static LightCode code_of(const Light *light, bool with_shadows)
{
    bool is_sun = light->type == LIGHT_DIRECTIONAL;
    bool has_shadow = with_shadows && light->cast_shadow;
    return (LightCode){
        .light = is_sun                                            ? "directional_light"
                 : light->type == LIGHT_AREA                       ? "area_light"
                 : light->type == LIGHT_POINT && light->range == 0 ? "point_light"
                                                                   : "shaped_light",
        .shadow = !has_shadow ? NULL
                  : is_sun    ? "sun_shadow"
                              : "lamp_shadow",
        .is_soft = has_shadow && light->has_soft_shadow,
        .is_sized = has_shadow && light->has_size,
    };
}

static bool is_same_code(LightCode a, LightCode b)
{
    return strcmp(a.light, b.light) == 0 && !a.shadow == !b.shadow && a.is_soft == b.is_soft &&
           a.is_sized == b.is_sized;
}

static size_t count_casting(LightList lights)
{
    size_t count = 0;
    for (size_t i = 0; i < lights.count; i++)
        count += lights.items[i].cast_shadow;
    return count;
}

static bool unrolls_all(LightList lights, LightUse use)
{
    return count_casting(lights) <= MOST_UNROLLED_SHADOWS &&
           lights.count <= (use.is_deferred ? MOST_UNROLLED_DEFERRED_LIGHTS : MOST_UNROLLED_LIGHTS);
}

// Neighbours of one kind share a loop. Returns the number of shadow vectors.
static size_t append_loops(const World *world, LightUse use, Buffer *text)
{
    LightList lights = world->lighting.lights;
    bool with_shadows = use.with_shadows, unrolls_shadows = count_casting(lights) <= MOST_UNROLLED_SHADOWS;
    bool unrolls_rest = unrolls_all(lights, use);
    size_t shadow_vectors = 0;
    for (size_t first = 0, end; first < lights.count; first = end) {
        LightCode code = code_of(&lights.items[first], with_shadows);
        for (end = first + 1; end < lights.count && !(code.shadow ? unrolls_shadows : unrolls_rest); end++)
            if (!is_same_code(code, code_of(&lights.items[end], with_shadows)))
                break;
        if (end - first > 1)
            buffer_append_text(text, " { int i = 0; do {");
        else
            buffer_append_text(text, " { const int i = 0; {");
        size_t stride = code.shadow ? shadow_vector_count(world, &lights.items[first]) : 0;
        if (code.is_sized)
            buffer_printf(text,
                          " int at = %zu + %zu * i; TAKE(shadowed(%s(%zu + i, point), sized_shadow(at, at + "
                          "%zu, %s, point))); }",
                          shadow_vectors, stride, code.light, first, stride - SHADOW_SIZE_VECTORS,
                          lights.items[first].type == LIGHT_DIRECTIONAL ? "true" : "false");
        else if (code.shadow)
            buffer_printf(text, " TAKE(shadowed(%s(%zu + i, point), %s(%zu + %zu * i, %s, point))); }",
                          code.light, first, code.shadow, shadow_vectors, stride,
                          code.is_soft ? "true" : "false");
        else
            buffer_printf(text, " TAKE(%s(%zu + i, point)); }", code.light, first);
        if (end - first > 1) // a hidden pixel does a share of its neighbours' search for a penumbra
            buffer_printf(text, " while (++i < %zu%s);", end - first,
                          code.is_sized ? "" : " && !point.is_hidden");
        buffer_append_text(text, " }");
        shadow_vectors += stride * (end - first);
    }
    return shadow_vectors;
}

// Traced, each shadow is a sheet of traced/sheets.glsl, and area lights are part of the surroundings.
static void append_traced(LightList lights, Buffer *text)
{
    for (size_t i = 0, sheet = 0; i < lights.count; i++) {
        const Light *light = &lights.items[i];
        const char *function = code_of(light, false).light;
        if (light->type != LIGHT_AREA && light->cast_shadow)
            buffer_printf(text, " TAKE(traced(%s(%zu, point), %zu));", function, i, sheet++);
        else if (light->type != LIGHT_AREA)
            buffer_printf(text, " TAKE(%s(%zu, point));", function, i);
    }
}

static const char *size_defines(LightList lights, bool with_shadows, Arena *arena)
{
    bool has_area = false, has_sized_shadow = false;
    for (const Light *light = lights.items; light < lights.items + lights.count; light++) {
        has_area |= light->type == LIGHT_AREA;
        has_sized_shadow |= code_of(light, with_shadows).is_sized;
    }
    return arena_printf(arena, "%s%s", has_area ? "#define AREA_LIGHTS\n" : "",
                        has_sized_shadow ? "#define SIZED_SHADOWS\n" : "");
}

// Arrays that a loop reads are made too long to be forwarded, which would only slow them.
static size_t array_length(LightList lights, LightUse use)
{
    return MAX(lights.count, unrolls_all(lights, use) ? 1 : LONGEST_FORWARDED_ARRAY / 2 + 1);
}

const char *lights_defines(const World *world, LightUse use, const char *more, Arena *arena)
{
    const Lighting *lighting = &world->lighting;
    Buffer text = {0};
    buffer_printf(&text, "%s%s%s#define LIGHTS %zu\n#define EACH_LIGHT(TAKE)", more ? more : "",
                  display_defines(lighting), lighting->has_environment ? "#define ENVIRONMENT\n" : "",
                  array_length(lighting->lights, use));
    bool is_traced = world->scene->lighting == LIGHTING_TRACED;
    if (is_traced)
        append_traced(lighting->lights, &text);
    size_t shadow_vectors = is_traced ? 0 : append_loops(world, use, &text);
    buffer_printf(&text, "\n%s", is_traced ? "" : size_defines(lighting->lights, use.with_shadows, arena));
    if (shadow_vectors)
        buffer_printf(&text, "#define SHADOW_VECTORS %zu\n#define CASCADES %d\n", shadow_vectors,
                      shadow_cascades(world));
    const char *defines = arena_copy(arena, text.data, text.size);
    buffer_free(&text);
    return defines;
}

double lights_program_cost(const Lighting *lighting)
{
    return 1 + (double)count_casting(lighting->lights) / 8 + (double)lighting->lights.count / 64;
}

// As lights.glsl describes it.
static vec3s light_shape(const Light *light)
{
    if (light->type == LIGHT_AREA) {
        View aim;
        view_aim(&aim, light->direction, GLMS_YUP);
        vec3s right = glms_vec3_scale(aim.right, light->size.x / 2);
        return (vec3s){{right.x, right.z, light->size.y / light->size.x}};
    }
    float reach = light->range > 0 ? 1 / (light->range * light->range) : 0;
    LightCone cone = light_cone(light);
    return (vec3s){{reach, cone.scale, cone.offset}};
}

// Room among the forwarded uniforms is short. So red and green give their last ten bits to blue, and each
// stays within a part in 8,000.
static void color_in_two(vec3s color, int bits[2])
{
    uint32_t channels[3];
    memcpy(channels, glms_vec3_abs(color).raw, sizeof channels);
    uint32_t blue = (channels[2] + 0x400) >> 11;
    bits[0] = (int)(((channels[0] + 0x200) & ~0x3ffU) | blue >> 10);
    bits[1] = (int)(((channels[1] + 0x200) & ~0x3ffU) | (blue & 0x3ff));
}

void lights_add_uniforms(const World *world, Uniforms *uniforms)
{
    const Lighting *lighting = &world->lighting;
    size_t count = lighting->lights.count;
    int *colors = ARENA_NEW(uniforms->arena, int, 2 * count);
    vec3s *places = ARENA_NEW(uniforms->arena, vec3s, 3 * count), *axes = places + count,
          *shapes = axes + count;
    for (size_t i = 0; i < count; i++) {
        const Light *light = &lighting->lights.items[i];
        color_in_two(light->light, colors + 2 * i);
        axes[i] = glms_vec3_negate(light->direction);
        places[i] =
            light->type == LIGHT_DIRECTIONAL ? axes[i] : glms_vec3_sub(light->position, world->view.position);
        shapes[i] = light_shape(light);
    }
    uniform_ints(uniforms, "u_light_colors", colors, 2 * count);
    uniform_numbers(uniforms, "u_light_places", (const float *)places, 3 * count);
    uniform_numbers(uniforms, "u_light_axes", (const float *)axes, 3 * count);
    uniform_numbers(uniforms, "u_light_shapes", (const float *)shapes, 3 * count);
    uniform_vec3(uniforms, "u_ambient", lighting->ambient);
    uniform_float(uniforms, "u_exposure_gain", lighting->exposure_gain);
}

const char *display_defines(const Lighting *lighting)
{
    static const char *const curves[] = {[TONE_NEUTRAL] = "#define TONE_CURVE tone_neutral\n",
                                         [TONE_ACES] = "#define TONE_CURVE tone_aces\n",
                                         [TONE_AGX] = "#define TONE_CURVE tone_agx\n",
                                         [TONE_NONE] = "#define TONE_CURVE tone_none\n"};
    return curves[lighting->tone_mapping];
}
