// A material's use of a texture: its image, sampler, UV set and transform.
#include "formats/gltf/reader.h"
#include "formats/uri.h"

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

// -1 if the image's file is missing.
static int read_image(Reader *reader, int index)
{
    Json json = reader->images.items[index], uri = gltf_member(json, "uri");
    int view = gltf_index(reader, json, "bufferView", &reader->views);
    if (!uri && view < 0)
        gltf_fail(reader, json, "needs \"uri\" or \"bufferView\"");
    const char *name = view < 0 ? gltf_as_string(reader, uri) : NULL, *cause = NULL;
    const char *where = arena_printf(reader->scratch, "/images/%d", index);
    Bytes file;
    if (name && !uri_is_data(name)) {
        cause = loader_fetch(reader->loader, name, &file);
    } else {
        file = view >= 0 ? gltf_view_bytes(reader, view) : gltf_uri_bytes(reader, uri);
        name = cJSON_GetStringValue(gltf_member(json, "name"));
    }
    if (cause) {
        loader_note_missing(reader->loader,
                            (MissingFile){name, arena_printf(reader->scratch, "%s/uri", where), cause});
        return -1;
    }
    gltf_check_memory(reader, json, (double)file.size);
    return loader_add_image(reader->loader, file,
                            name ? arena_printf(reader->scratch, "%s (%.100s)", where, name) : where);
}

// The model holds only the images that its materials use, and not their fallbacks or alternatives.
static int image_slot(Reader *reader, int index)
{
    int *slot = &reader->image_slots[index];
    if (!*slot)
        *slot = read_image(reader, index) + 2;
    return *slot - 2;
}

// A plain image is sharper than the KTX2 beside it, and WebP smaller than either.
static int preferred_image(Reader *reader, Json texture)
{
    const Json holders[] = {gltf_extension(reader, texture, "EXT_texture_webp"), texture,
                            gltf_extension(reader, texture, "KHR_texture_basisu")};
    int image = -1;
    for (size_t i = 0; image < 0 && i < COUNT_OF(holders); i++)
        image = gltf_index(reader, holders[i], "source", &reader->images);
    return image;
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
    int image = preferred_image(reader, texture);
    if (image < 0) {
        gltf_warn(reader, texture, "the texture has no PNG, JPEG, WebP or KTX2 image and was left out");
        return (TextureUse){0};
    }
    image = image_slot(reader, image);
    if (image < 0)
        return (TextureUse){0};
    TextureUse use = {.present = true, .image = (size_t)image};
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
