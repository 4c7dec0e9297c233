#include "render/resources/environment.h"

#include <math.h>
#include <stdlib.h>

#include <cglm/struct.h>

#include "gpu/texture.h"
#include "world/environment/prefilter.h"
#include "world/environment/sky.h"
#include "world/environment/source.h"

enum { LEAST_MIRROR_WIDTH = 8 * PREFILTER_LEAST_WIDTH, MAX_MIRROR_WIDTH = 2048 };

// The levels are tiles of one texture, laid out as shaders/surface/environment.glsl describes. It costs
// llvmpipe no more than a cube map, whose mipmaps would make the rough levels too small.
struct Environment {
    GLuint texture;
    int width, height;
    int mirror_width, last_row;
    float unit;
    Sky sky;
};

static Environment lay_out(int image_width)
{
    Environment environment = {.mirror_width = LEAST_MIRROR_WIDTH};
    while (environment.mirror_width < MIN(image_width, MAX_MIRROR_WIDTH))
        environment.mirror_width *= 2;
    environment.last_row = (int)log2((double)environment.mirror_width / PREFILTER_LEAST_WIDTH);
    environment.width = environment.mirror_width + 4;
    environment.height =
        environment.mirror_width - PREFILTER_LEAST_WIDTH / 2 + 2 * (environment.last_row + 1);
    return environment;
}

// The border continues the sphere: around it at the sides, and over the poles above and below.
static void upload_level(const Environment *environment, const SphereMap *map, int level, Radiance *line)
{
    int row = MIN((level + 1) / 2, environment->last_row), column = level - MAX(2 * row - 1, 0);
    int width = map->width, left = column * (width + 2), top = environment->mirror_width - width + 2 * row;
    for (int y = -1; y <= map->height; y++) {
        int inside = CLAMP(y, 0, map->height - 1), turn = inside == y ? 0 : width / 2;
        const Radiance *texels = map->texels + inside * width;
        for (int x = -1; x <= width; x++)
            line[x + 1] = environment_stored(texels[(x + turn + width) & (width - 1)], environment->unit);
        texture_write(environment->texture, 0, (PixelRect){left, top + y + 1, width + 2, 1}, GL_RGBA,
                      GL_FLOAT, line);
    }
}

static void release_environment(void *value)
{
    Environment *environment = value;
    texture_delete(environment->texture);
    free(environment);
}

static size_t environment_size(const FrameContext *context __attribute__((unused)), const LightImage *image)
{
    Environment layout = lay_out(image->width);
    return (size_t)layout.width * layout.height * 4 * sizeof(uint16_t) + sizeof layout;
}

static void *prepare_environment(const FrameContext *context __attribute__((unused)), const LightImage *image,
                                 Arena *scratch)
{
    Environment layout = lay_out(image->width);
    SphereMap mirror = environment_source_map(scratch, image, layout.mirror_width), levels[PREFILTER_LEVELS];
    prefilter(scratch, &mirror, levels);

    Environment *environment = allocated(malloc(sizeof *environment));
    *environment = layout;
    environment->unit = environment_unit(&levels[PREFILTER_LEVELS - 1]);
    sky_of_map(&mirror, environment->unit, &environment->sky);
    environment->texture = texture_create(layout.width, layout.height, GL_RGBA16F, 1);
    Radiance *line = ARENA_NEW(scratch, Radiance, layout.width);
    for (int level = 0; level < PREFILTER_LEVELS; level++)
        upload_level(environment, &levels[level], level, line);
    return environment;
}

const Environment *environment_load(FrameContext *context, const SceneEnvironment *spec)
{
    static const EnvironmentForm form = {"environment", environment_size, prepare_environment,
                                         release_environment};
    return environment_in_form(context, spec, &form);
}

SkyRays environment_rays(Arena *arena, const Environment *environment, const SceneEnvironment *spec,
                         const mat3s *floor_axes)
{
    mat3s to_map = glms_mat4_pick3(glms_rotate_make(-glm_rad(fmodf(spec->rotation, 360)), GLMS_YUP));
    mat3s axes = glms_mat3_mul(to_map, *floor_axes);
    return sky_rays(arena, &environment->sky, &axes);
}

float environment_scale(const Environment *environment, const SceneEnvironment *spec)
{
    return spec->intensity * environment->unit;
}

float environment_turn(const SceneEnvironment *spec)
{
    return fmodf(spec->rotation, 360) / 360;
}

void environment_add_uniforms(const Environment *environment, const SceneEnvironment *spec,
                              Uniforms *uniforms)
{
    uniform_texture(uniforms, "u_environment", environment->texture, SAMPLER_LINEAR);
    uniform_vec2(uniforms, "u_environment_texel",
                 (vec2s){{1.0f / environment->width, 1.0f / environment->height}});
    uniform_int(uniforms, "u_environment_width", environment->mirror_width);
    uniform_int(uniforms, "u_environment_last_row", environment->last_row);
    uniform_float(uniforms, "u_environment_scale", environment_scale(environment, spec));
    uniform_float(uniforms, "u_environment_turn", environment_turn(spec));
}
