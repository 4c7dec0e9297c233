#include "formats/models/maps.h"

#include <string.h>
#include <strings.h>

#include <stb/stb_image.h>

#include "base/library.h"
#include "formats/file_type.h"

#define STB_FUNCTIONS(X)     \
    X(stbi_info_from_memory) \
    X(stbi_load_from_memory) \
    X(stbi_image_free)
LIBRARY_TABLE(stb, LIBRARY_STB, STB_FUNCTIONS)

struct MapFile {
    bool is_known;
    Bytes file; // none if it is missing
    const char *name;
    int image; // 1 + its index in the model, once it is there
};

// An image that was made from a pair of maps.
typedef struct {
    int image; // 1 + its index
    AlphaMode mode;
} Packed;

// Game models often come with TGA and BMP textures. A TGA has no signature, so its name must tell.
static bool convert_bitmap(Loader *loader, MapFile *map, Bytes file)
{
    const char *extension = strrchr(map->name, '.');
    bool is_tga = extension && strcasecmp(extension, ".tga") == 0 && file_type_of(file).kind != FILE_OTHER;
    if (file.size < 2 || file.size > INT32_MAX || !(is_tga || memcmp(file.data, "BM", 2) == 0))
        return false;
    if (!stb_load(loader->place.problem))
        loader_stop(loader);
    Image image = {.format = PIXELS_RGBA8, .has_alpha = true};
    if (!stb.stbi_info_from_memory(file.data, (int)file.size, &image.width, &image.height, NULL))
        return false;
    Place outer = loader_enter(loader, map->name);
    // A BMP whose rows run from the top has a negative height.
    if (!limit_allows_image(fabs((double)image.width), fabs((double)image.height), loader->place))
        loader_stop(loader);
    loader_check_memory(loader, fabs(4.0 * image.width * image.height));
    image.pixels =
        stb.stbi_load_from_memory(file.data, (int)file.size, &image.width, &image.height, &(int){0}, 4);
    Buffer *png = loader_buffer(loader);
    bool is_converted = image.pixels && image.width && image.height &&
                        image_encode(&image, (Encoding){.format = FORMAT_PNG}, png, loader->place);
    stb.stbi_image_free(image.pixels);
    if (!is_converted)
        loader_fail(loader, "the image is damaged");
    loader->place = outer;
    loader->buffered += png->capacity;
    map->file = buffer_bytes(png);
    return true;
}

static MapFile *take_file(Loader *loader, MapFile *map, Bytes file)
{
    FileType type = file_type_of(file);
    if (file_holds_light(type.kind)) {
        loader_warn(loader, "%.200s: it is %s and was left out; convert it to PNG or JPEG", map->name,
                    type.name);
        return NULL;
    }
    if (strncmp(type.media_type, "image/", strlen("image/")) == 0) {
        map->file = file;
        return map;
    }
    if (convert_bitmap(loader, map, file))
        return map;
    const char *cause = arena_printf(&loader->scratch, "it is %s; convert it to PNG or JPEG", type.name);
    loader_note_missing(loader, (MissingFile){.name = map->name, .cause = cause});
    return NULL;
}

MapFile *map_of_bytes(Loader *loader, Bytes file, Bytes name)
{
    MapFile *map =
        loader_memo(loader, "map in hand", (Bytes){(const uint8_t *)&file, sizeof file}, sizeof *map);
    if (map->is_known)
        return map->file.data ? map : NULL;
    *map = (MapFile){.is_known = true, .name = loader_name(loader, name)};
    return take_file(loader, map, file);
}

MapFile *map_find(Loader *loader, const char *folder, Bytes path)
{
    MapFile *map =
        loader_memo(loader, arena_printf(&loader->scratch, "map in %s", folder), path, sizeof *map);
    if (map->is_known)
        return map->file.data ? map : NULL;
    *map = (MapFile){.is_known = true, .name = loader_name(loader, path)};

    char *written = arena_copy(&loader->scratch, path.data, path.size);
    const char *last = written, *last_two = written;
    for (char *at = written; (at = strpbrk(at, "/\\")); last = ++at) {
        *at = '/';
        last_two = last;
    }
    const char *const tries[][2] = {{folder, written},   {"", written},          {folder, last_two},
                                    {"textures/", last}, {"../textures/", last}, {folder, last}};
    const char *cause = NULL;
    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        Bytes file;
        cause = loader_fetch(loader, arena_printf(&loader->scratch, "%s%s", tries[i][0], tries[i][1]), &file);
        if (!cause)
            return take_file(loader, map, file);
    }
    loader_note_missing(loader, (MissingFile){.name = map->name, .cause = cause});
    return NULL;
}

int map_image(Loader *loader, MapFile *map)
{
    if (!map->image)
        map->image = 1 + loader_add_image(loader, map->file, map->name);
    return map->image - 1;
}

Image map_decode(Loader *loader, const MapFile *map, Arena *arena)
{
    Place outer = loader_enter(loader, map->name);
    Image image;
    if (!image_decode(map->file, IMAGE_AS_STORED, arena, &image, loader->place))
        loader_stop(loader);
    loader_check_memory(loader, (double)arena->size);
    loader->place = outer;
    return image;
}

const uint8_t *map_texel(const Image *image, const Image *grid, size_t index)
{
    size_t x = index % grid->width * image->width / grid->width,
           y = index / grid->width * image->height / grid->height;
    return image->pixels + (y * image->width + x) * 4;
}

int map_add_pixels(Loader *loader, const Image *image, const MapFile *named_after)
{
    Buffer *file = loader_buffer(loader);
    if (!image_encode(image, (Encoding){.format = FORMAT_PNG}, file, loader->place))
        loader_stop(loader);
    int index = loader_add_image(loader, buffer_bytes(file), named_after->name);
    buffer_free(file);
    return index;
}

// Two maps, decoded, and a blank image as large as the larger. An absent map is white.
typedef struct {
    Arena *arena;
    Image first, second, result;
    size_t count;
} Pair;

static Pair decode_pair(Loader *loader, const MapFile *first, const MapFile *second)
{
    static uint8_t white_texel[] = {255, 255, 255, 255};
    const Image white = {.width = 1, .height = 1, .pixels = white_texel};
    Pair pair = {.arena = loader_arena(loader)};
    pair.first = first ? map_decode(loader, first, pair.arena) : white;
    pair.second = second == first ? pair.first : second ? map_decode(loader, second, pair.arena) : white;
    pair.result =
        (double)pair.first.width * pair.first.height > (double)pair.second.width * pair.second.height
            ? pair.first
            : pair.second;
    pair.count = (size_t)pair.result.width * pair.result.height;
    pair.result.pixels = loader_alloc(loader, pair.arena, pair.count, 4);
    return pair;
}

static Packed *packed_of(Loader *loader, const char *kind, const MapFile *first, const MapFile *second)
{
    const MapFile *key[] = {first, second};
    return loader_memo(loader, kind, (Bytes){(const uint8_t *)key, sizeof key}, sizeof(Packed));
}

int map_pack_metallic_roughness(Loader *loader, MapFile *metallic, MapFile *roughness)
{
    Packed *packed = packed_of(loader, "metallic and roughness", metallic, roughness);
    if (packed->image)
        return packed->image - 1;
    // One file for both has them in glTF's channels already, and in a grey one every channel will do.
    Pair pair = decode_pair(loader, metallic, roughness);
    for (size_t i = 0; i < pair.count; i++) {
        uint8_t texel[] = {0, map_texel(&pair.second, &pair.result, i)[1],
                           map_texel(&pair.first, &pair.result, i)[2], 255};
        memcpy(pair.result.pixels + i * 4, texel, 4);
    }
    pair.result.has_alpha = false;
    packed->image = 1 + map_add_pixels(loader, &pair.result, roughness ? roughness : metallic);
    arena_free(pair.arena);
    return packed->image - 1;
}

int map_pack_opacity(Loader *loader, MapFile *color, MapFile *opacity, bool white_is_clear, AlphaMode *mode)
{
    Packed *packed = packed_of(loader, "colour and opacity", color, opacity);
    if (!packed->image) {
        Pair pair = decode_pair(loader, color, opacity);
        bool has_alpha = color == opacity;
        for (size_t i = 0; i < (size_t)pair.second.width * pair.second.height; i++)
            has_alpha |= pair.second.pixels[i * 4 + 3] < 255;
        size_t clear = 0, partial = 0;
        for (size_t i = 0; i < pair.count; i++) {
            uint8_t *texel = memcpy(pair.result.pixels + i * 4, map_texel(&pair.first, &pair.result, i), 3);
            texel[3] = map_texel(&pair.second, &pair.result, i)[has_alpha ? 3 : 1];
            texel[3] = white_is_clear && !has_alpha ? 255 - texel[3] : texel[3];
            clear += texel[3] < 16;
            partial += texel[3] >= 16 && texel[3] < 240;
        }
        // Leaves and fences are partly clear only along their edges, and as cut-outs they need no sorting.
        packed->mode = partial * 4 > clear ? ALPHA_BLEND : clear ? ALPHA_MASK : ALPHA_OPAQUE;
        pair.result.has_alpha = true;
        packed->image =
            1 + (color == opacity ? map_image(loader, color) : map_add_pixels(loader, &pair.result, opacity));
        arena_free(pair.arena);
    }
    *mode = packed->mode;
    return packed->image - 1;
}

// A normal map is mostly blue, and a height map grey.
bool map_holds_normals(Loader *loader, MapFile *map)
{
    Packed *seen = packed_of(loader, "normals", map, NULL);
    if (!seen->image) {
        Arena *arena = loader_arena(loader);
        Image image = map_decode(loader, map, arena);
        size_t count = (size_t)image.width * image.height, blue = 0;
        for (size_t i = 0; i < count; i++)
            blue += image.pixels[i * 4 + 2] > image.pixels[i * 4] + 32 && image.pixels[i * 4 + 2] > 160;
        arena_free(arena);
        seen->image = blue * 4 > count ? 1 + map_image(loader, map) : -1;
        if (seen->image < 0)
            loader_warn(loader, "%.200s: a bump map of heights is not drawn; bake it into a normal map",
                        map->name);
    }
    return seen->image > 0;
}

TextureUse map_use(int image)
{
    return (TextureUse){.present = true, .image = (size_t)image, .uv_x = {{1, 0}}, .uv_y = {{0, 1}}};
}
