// A material's use of a texture: its image, sampler, UV set and transform.
#include <string.h>

#include "formats/gltf/reader.h"

enum {
    GL_NEAREST = 9728,
    GL_LINEAR,
    GL_NEAREST_MIPMAP_NEAREST = 9984,
    GL_LINEAR_MIPMAP_NEAREST,
    GL_NEAREST_MIPMAP_LINEAR,
    GL_LINEAR_MIPMAP_LINEAR,
    GL_REPEAT = 10497,
    GL_CLAMP_TO_EDGE = 33071,
    GL_MIRRORED_REPEAT = 33648,
};

static TextureWrap read_wrap(Reader *reader, Json sampler, const char *key)
{
    size_t code = gltf_size(reader, sampler, key, GL_REPEAT);
    if (code != GL_REPEAT && code != GL_CLAMP_TO_EDGE && code != GL_MIRRORED_REPEAT)
        gltf_fail(reader, gltf_member(sampler, key), "%zu is not a wrapping mode", code);
    return code == GL_REPEAT ? WRAP_REPEAT : code == GL_CLAMP_TO_EDGE ? WRAP_CLAMP : WRAP_MIRROR;
}

static size_t read_filter(Reader *reader, Json sampler, const char *key, size_t fallback)
{
    size_t code = gltf_size(reader, sampler, key, fallback);
    if (code != GL_NEAREST && code != GL_LINEAR &&
        (code < GL_NEAREST_MIPMAP_NEAREST || code > GL_LINEAR_MIPMAP_LINEAR))
        gltf_fail(reader, gltf_member(sampler, key), "%zu is not a texture filter", code);
    return code;
}

static bool is_nearest(size_t filter)
{
    return filter == GL_NEAREST || filter == GL_NEAREST_MIPMAP_NEAREST || filter == GL_NEAREST_MIPMAP_LINEAR;
}

// Where a file leaves the filter open, only the base colour blends two mipmap levels. That costs llvmpipe
// twice as much as reading one, and in the other maps the step from level to level hardly shows.
static Sampler read_sampler(Reader *reader, Json texture, TextureSlot slot)
{
    int index = gltf_index(reader, texture, "sampler", &reader->samplers);
    Json json = index < 0 ? NULL : reader->samplers.items[index];
    Sampler sampler = {.wrap_u = read_wrap(reader, json, "wrapS")};
    sampler.wrap_v = read_wrap(reader, json, "wrapT");
    sampler.magnify_nearest = is_nearest(read_filter(reader, json, "magFilter", GL_LINEAR));
    size_t usual = slot == SLOT_BASE_COLOR ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_NEAREST;
    size_t minify = read_filter(reader, json, "minFilter", usual);
    sampler.minify_nearest = is_nearest(minify);
    sampler.mipmap = minify <= GL_LINEAR                  ? MIPMAP_NONE
                     : minify <= GL_LINEAR_MIPMAP_NEAREST ? MIPMAP_NEAREST
                                                          : MIPMAP_LINEAR;
    return sampler;
}

static ModelImage read_image(Reader *reader, int index)
{
    Json json = reader->images.items[index], uri = gltf_member(json, "uri");
    int view = gltf_index(reader, json, "bufferView", &reader->views);
    if (!uri && view < 0)
        gltf_fail(reader, json, "needs \"uri\" or \"bufferView\"");
    Bytes file = view >= 0 ? gltf_view_bytes(reader, view) : gltf_uri_bytes(reader, uri);
    gltf_check_memory(reader, json, (double)file.size);

    const char *name = cJSON_GetStringValue(uri);
    if (!name || strncasecmp(name, "data:", 5) == 0)
        name = cJSON_GetStringValue(gltf_member(json, "name"));
    return (ModelImage){.file = {arena_copy(reader->arena, file.data, file.size), file.size},
                        .label = name ? arena_printf(reader->arena, "/images/%d (%.100s)", index, name)
                                      : arena_printf(reader->arena, "/images/%d", index)};
}

// The model holds only the images that its materials use, and not their fallbacks or alternatives.
static size_t image_slot(Reader *reader, int index)
{
    size_t *slot = &reader->image_slots[index];
    if (!*slot) {
        ModelImage image = read_image(reader, index);
        *LIST_PUSH(reader->arena, &reader->model->images) = image;
        *slot = reader->model->images.count;
    }
    return *slot - 1;
}

// Files may have any number of UV sets, so those that textures use are packed into the few that a mesh holds.
static int uv_slot(Reader *reader, Json info, size_t set)
{
    for (int slot = 0; slot < reader->uv_set_count; slot++)
        if (reader->uv_sets[slot] == set)
            return slot;
    if (reader->uv_set_count == MESH_UV_SETS)
        gltf_fail(reader, info, "the model's textures use more than %d UV sets, TEXCOORD_0 included",
                  MESH_UV_SETS);
    reader->uv_sets[reader->uv_set_count] = set;
    return reader->uv_set_count++;
}

TextureUse gltf_texture_use(Reader *reader, Json info, TextureSlot slot)
{
    Json texture = reader->textures.items[gltf_required_index(reader, info, "index", &reader->textures)];
    int image =
        gltf_index(reader, gltf_extension(reader, texture, "EXT_texture_webp"), "source", &reader->images);
    if (image < 0)
        image = gltf_index(reader, texture, "source", &reader->images);
    if (image < 0) {
        gltf_warn(reader, texture, "the texture has no PNG, JPEG or WebP image and was left out");
        return (TextureUse){0};
    }
    TextureUse use = {.present = true, .image = image_slot(reader, image)};
    use.sampler = read_sampler(reader, texture, slot);

    Json transform = gltf_extension(reader, info, "KHR_texture_transform");
    size_t set = gltf_size(reader, transform, "texCoord", gltf_size(reader, info, "texCoord", 0));
    use.uv_set = uv_slot(reader, info, set);
    vec2s scale = {{1, 1}};
    gltf_numbers(reader, transform, "scale", scale.raw, 2);
    gltf_numbers(reader, transform, "offset", use.uv_offset.raw, 2);
    float angle = gltf_number(reader, transform, "rotation", 0);
    use.uv_x = (vec2s){{scale.x * cosf(angle), -scale.x * sinf(angle)}};
    use.uv_y = (vec2s){{scale.y * sinf(angle), scale.y * cosf(angle)}};
    return use;
}
