#include "render/resources/panorama.h"

#include <math.h>
#include <stdlib.h>

#include "gpu/texture.h"
#include "render/resources/environment.h"
#include "world/environment/source.h"

// Enlarging a small image carries it smoothly over the poles. The largest takes half a gigabyte to prepare.
enum { LEAST_WIDTH = 1024, MAX_WIDTH = 8192 };

// The image at its own resolution, with mipmaps.
typedef struct {
    GLuint texture;
    int width;
    float unit;
} Panorama;

static void release_panorama(void *value)
{
    Panorama *panorama = value;
    texture_delete(panorama->texture);
    free(panorama);
}

static Panorama *upload(SphereMap map, Arena *scratch)
{
    Panorama *panorama = allocated(malloc(sizeof *panorama));
    *panorama = (Panorama){.width = map.width, .unit = environment_unit(&map)};
    for (size_t i = 0; i < (size_t)map.width * map.height; i++)
        map.texels[i] = environment_stored(map.texels[i], panorama->unit);
    int levels = (int)log2(map.height);
    panorama->texture = texture_create(map.width, map.height, GL_RGBA16F, levels);
    for (int level = 0; level < levels; level++) {
        map = level ? sphere_map_resized(scratch, &map, map.width / 2) : map;
        texture_write(panorama->texture, level, (PixelRect){0, 0, map.width, map.height}, GL_RGBA, GL_FLOAT,
                      map.texels);
    }
    return panorama;
}

static int panorama_width(const FrameContext *context, const LightImage *image)
{
    return MIN(MAX(image->width, LEAST_WIDTH), MIN(context->most_side, MAX_WIDTH)) / 2 * 2;
}

static size_t panorama_size(const FrameContext *context, const LightImage *image)
{
    size_t width = panorama_width(context, image);
    return width * (width / 2) * 4 * sizeof(uint16_t) * 4 / 3;
}

static void *prepare_panorama(const FrameContext *context, const LightImage *image, Arena *scratch)
{
    return upload(environment_source_map(scratch, image, panorama_width(context, image)), scratch);
}

bool panorama_load(FrameContext *context, const SceneEnvironment *spec, float blur, Uniforms *uniforms)
{
    static const EnvironmentForm form = {"panorama", panorama_size, prepare_panorama, release_panorama};
    if (blur > 0) {
        const Environment *environment = environment_load(context, spec);
        if (!environment)
            return false;
        environment_add_uniforms(environment, spec, uniforms);
        uniform_float(uniforms, "u_panorama_scale", environment_scale(environment, spec));
        uniform_float(uniforms, "u_panorama_blur", blur);
        return true;
    }
    const Panorama *panorama = environment_in_form(context, spec, &form);
    if (!panorama)
        return false;
    uniform_texture(uniforms, "u_panorama", panorama->texture,
                    (Sampler){.wrap_u = WRAP_REPEAT, .wrap_v = WRAP_CLAMP});
    uniform_float(uniforms, "u_panorama_density", panorama->width / (2 * GLM_PIf));
    uniform_float(uniforms, "u_panorama_scale", spec->intensity * panorama->unit);
    uniform_float(uniforms, "u_panorama_turn", environment_turn(spec));
    return true;
}
