#include "render/environment_background.h"

#include <math.h>
#include <stdlib.h>

#include "gpu/program.h"
#include "render/environment.h"
#include "render/environment/source.h"

// Enlarging a small image carries it smoothly over the poles. The largest takes half a gigabyte to prepare.
enum { LEAST_WIDTH = 1024, MAX_WIDTH = 8192 };

// The image at its own resolution, with mipmaps.
typedef struct {
    GLuint texture;
    int width;
    float unit;
} Backdrop;

// A sharp background has a backdrop. A blurred one is looked up like a rough reflection.
struct EnvironmentBackground {
    const Backdrop *backdrop;
    const Environment *environment;
    float blur;
};

static void release_backdrop(void *value)
{
    Backdrop *backdrop = value;
    glDeleteTextures(1, &backdrop->texture);
    free(backdrop);
}

static Backdrop *upload(SphereMap map, Arena *scratch)
{
    Backdrop *backdrop = allocated(malloc(sizeof *backdrop));
    *backdrop = (Backdrop){.width = map.width, .unit = environment_unit(&map)};
    for (size_t i = 0; i < (size_t)map.width * map.height; i++)
        map.texels[i] = environment_stored(map.texels[i], backdrop->unit);
    int levels = (int)log2(map.height);
    glGenTextures(1, &backdrop->texture);
    glBindTexture(GL_TEXTURE_2D, backdrop->texture);
    glTexStorage2D(GL_TEXTURE_2D, levels, GL_RGBA16F, map.width, map.height);
    for (int level = 0; level < levels; level++) {
        map = level ? sphere_map_resized(scratch, &map, map.width / 2) : map;
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, map.width, map.height, GL_RGBA, GL_FLOAT, map.texels);
    }
    return backdrop;
}

static int backdrop_width(const Gpu *gpu, const LightImage *image)
{
    return MIN(MAX(image->width, LEAST_WIDTH), MIN(gpu->max_texture_size, MAX_WIDTH)) / 2 * 2;
}

static size_t backdrop_size(const Gpu *gpu, const LightImage *image)
{
    size_t width = backdrop_width(gpu, image);
    return width * (width / 2) * 4 * sizeof(uint16_t) * 4 / 3;
}

static void *prepare_backdrop(const Gpu *gpu, const LightImage *image, Arena *scratch)
{
    return upload(environment_source_map(scratch, image, backdrop_width(gpu, image)), scratch);
}

const EnvironmentBackground *environment_background_load(RenderContext *context, const SceneEnvironment *spec,
                                                         float blur)
{
    static const EnvironmentForm form = {"backdrop", backdrop_size, prepare_backdrop, release_backdrop};
    EnvironmentBackground *background = ARENA_NEW(context->arena, EnvironmentBackground, 1);
    background->blur = blur;
    if (blur > 0)
        background->environment = environment_load(context, spec);
    else
        background->backdrop = environment_in_form(context, spec, &form);
    return background->environment || background->backdrop ? background : NULL;
}

void environment_set_background_uniforms(Gpu *gpu, const EnvironmentBackground *background,
                                         const SceneEnvironment *spec)
{
    const Backdrop *backdrop = background->backdrop;
    if (!backdrop) {
        environment_set_uniforms(gpu, background->environment, spec);
        uniform_float("u_backdrop_blur", background->blur);
        return;
    }
    Sampler sampler = SAMPLER_MIPMAP;
    sampler.wrap_u = WRAP_REPEAT;
    uniform_texture(gpu, "u_backdrop", backdrop->texture, sampler);
    uniform_float("u_backdrop_density", backdrop->width / (2 * GLM_PIf));
    environment_set_placement(spec, backdrop->unit);
}
