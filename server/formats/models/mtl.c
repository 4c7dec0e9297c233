#include "formats/models/mtl.h"

#include <string.h>

#include "formats/models/classic.h"
#include "formats/models/exporter.h"
#include "formats/models/soup.h"
#include "formats/models/text.h"

// A library may hold many materials that the model does not use, whose textures need not exist. So only the
// place of each is noted, and it is read when it is first used.
typedef struct {
    Text text; // just after its "newmtl" line
    const char *library, *folder;
    Exporter exporter;
    int index; // 1 + that in the model, once it is there
} Definition;

static const struct {
    const char *keyword;
    MapKind kind;
} map_keywords[] = {
    {"map_kd", MAP_DIFFUSE}, {"map_d", MAP_OPACITY},    {"map_ke", MAP_EMISSIVE},
    {"norm", MAP_NORMAL},    {"map_kn", MAP_NORMAL},    {"map_bump", MAP_BUMP},
    {"bump", MAP_BUMP},      {"map_pr", MAP_ROUGHNESS}, {"map_pm", MAP_METALLIC},
};

static Definition *definition_of(Loader *loader, Bytes name)
{
    return loader_memo(loader, "MTL material", name, sizeof(Definition));
}

static const char *read_library(Loader *loader, Bytes name)
{
    char *path = arena_copy(&loader->scratch, name.data, name.size);
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    Bytes file;
    const char *cause = loader_fetch(loader, path, &file);
    if (cause && strchr(path, '/'))
        cause = loader_fetch(loader, path = basename(path), &file);
    if (cause)
        return cause;
    const char *folder = arena_copy(&loader->scratch, path, (size_t)(basename(path) - path));
    file = text_as_utf8(loader, file);
    Exporter exporter = exporter_of_mtl(loader, file);
    Text text = text_open(loader, file);
    text.is_wavefront = true;
    for (bool has_line = file.size; has_line; has_line = text_next_line(&text)) {
        if (!word_is(text_word(&text), "newmtl"))
            continue;
        Definition *definition = definition_of(loader, text_rest(&text));
        if (!definition->library)
            *definition = (Definition){.text = text, .library = path, .folder = folder, .exporter = exporter};
    }
    return NULL;
}

static Bytes unquoted(Bytes name)
{
    bool is_quoted = name.size > 2 && name.data[0] == '"' && name.data[name.size - 1] == '"';
    return is_quoted ? (Bytes){name.data + 1, name.size - 2} : name;
}

// Spaces may be part of one name, or stand between several.
void mtl_read_libraries(Loader *loader, Bytes names)
{
    bool *is_known = loader_memo(loader, "MTL library", names, sizeof *is_known), has_any = false;
    const char *cause = *is_known || !names.size ? NULL : read_library(loader, unquoted(names));
    *is_known = true;
    Text list = text_open(loader, names);
    for (Bytes name; cause && (name = text_word(&list)).size && name.size < names.size;)
        has_any |= !read_library(loader, name);
    if (cause && !has_any)
        loader_warn(loader, "%.200s: %s; the model is drawn without its materials",
                    loader_name(loader, names), cause);
}

// Options come before the file's name, which may hold spaces.
static ClassicMap read_map(Text *text, const char *folder, ClassicMaterial *material)
{
    ClassicMap map = {0};
    double scale[] = {1, 1, 1}, offset[3] = {0}, number[3];
    for (Text ahead = *text;; *text = ahead) {
        Bytes option = text_word(&ahead);
        if (word_is(option, "-s") || word_is(option, "-o"))
            text_numbers(&ahead, word_is(option, "-s") ? scale : offset, 3);
        else if (word_is(option, "-bm"))
            material->bump_strength = text_numbers(&ahead, number, 1) ? (float)number[0] : 1;
        else if (word_is(option, "-clamp"))
            map.wrap_u = map.wrap_v = word_is(text_word(&ahead), "on") ? WRAP_CLAMP : WRAP_REPEAT;
        else if (word_is(option, "-t") || word_is(option, "-mm") || word_is(option, "-boost") ||
                 word_is(option, "-texres"))
            text_numbers(&ahead, number, 3);
        else if (word_is(option, "-blendu") || word_is(option, "-blendv") || word_is(option, "-cc") ||
                 word_is(option, "-imfchan") || word_is(option, "-type") || word_is(option, "-colorspace"))
            text_word(&ahead);
        else
            break;
    }
    Bytes path = unquoted(text_rest(text));
    map.file = path.size ? map_find(text->loader, folder, path) : NULL;
    map.scale = (vec2s){{(float)scale[0], (float)scale[1]}};
    map.offset = (vec2s){{(float)offset[0], (float)offset[1]}};
    return map;
}

// One number is a grey. A spectrum or XYZ is left unread.
static void read_color(Text *text, vec3s *color)
{
    double rgb[3];
    size_t count = text_numbers(text, rgb, 3);
    for (size_t i = 0; count && i < 3; i++)
        color->raw[i] = (float)rgb[MIN(i, count - 1)];
}

static void read_number(Text *text, float *value)
{
    double number;
    if (text_numbers(text, &number, 1))
        *value = (float)number;
}

static void read_material(Text text, const char *folder, ClassicMaterial *material)
{
    float shininess = NAN, roughness = NAN, opacity = NAN, transparency = 0;
    vec3s specular = {{1, 1, 1}};
    for (Bytes word; text_next_line(&text) && !word_is(word = text_word(&text), "newmtl");) {
        const struct {
            const char *keyword;
            vec3s *color;
            float *number;
        } values[] = {{"kd", &material->diffuse, NULL},
                      {"ks", &specular, NULL},
                      {"ke", &material->emissive, NULL},
                      {"ns", NULL, &shininess},
                      {"d", NULL, &opacity},
                      {"tr", NULL, &transparency},
                      {"pr", NULL, &roughness},
                      {"pm", NULL, &material->metallic}};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            if (word_is(word, values[i].keyword) && values[i].color)
                read_color(&text, values[i].color);
            if (word_is(word, values[i].keyword) && values[i].number)
                read_number(&text, values[i].number);
        }
        for (size_t i = 0; i < COUNT_OF(map_keywords); i++)
            if (word_is(word, map_keywords[i].keyword))
                material->maps[map_keywords[i].kind] = read_map(&text, folder, material);
    }
    // MeshLab and others write "Tr 1" for opaque.
    material->opacity = !isnan(opacity) ? opacity : transparency < 1 ? 1 - transparency : 1;
    if (!isnan(roughness))
        material->roughness = roughness;
    else if (specular.x + specular.y + specular.z == 0)
        material->roughness = 1;
    else if (!isnan(shininess)) // Blender writes 1000 (1 - roughness)^2
        material->roughness =
            material->is_linear ? 1 - sqrtf(fmaxf(shininess, 0) / 1000) : classic_roughness(shininess);
}

int mtl_material(Loader *loader, Bytes name)
{
    Definition *definition = definition_of(loader, name);
    if (definition->index)
        return definition->index - 1;
    if (!definition->library)
        return PLAIN_MATERIAL;
    const Text *text = &definition->text;
    ClassicMaterial material = CLASSIC_DEFAULTS;
    material.name = loader_name(loader, name);
    material.is_linear = exporter_writes_linear_colors(definition->exporter);
    Place outer = loader_enter(loader, definition->library);
    read_material(*text, definition->folder, &material);
    definition->index = 1 + classic_add_material(loader, &material);
    loader->place = outer;
    return definition->index - 1;
}
