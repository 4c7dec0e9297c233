#include "cli/render_scene.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MODEL_PICTURE_SIDE = 1024 };

// Exporters write lamps in units that differ by thousands, so a model's own are off.
static const char product_shot[] =
    "{\"camera\": {\"framing\": \"tight\"}, \"environment\": {\"preset\": \"studio\"},"
    " \"objects\": [{\"normalize\": {\"size\": 1, \"anchor\": \"bottom\"},"
    "    \"model_lights\": false, \"missing_textures\": \"skip\"},"
    "   {\"shape\": \"plane\", \"position\": [0, -0.0005, 0], \"scale\": 4,"
    "    \"material\": {\"type\": \"shadow_catcher\", \"opacity\": 0.7}}]}";

// NULL if the key is absent or null, as is everything in a NULL object.
static cJSON *member(const cJSON *object, const char *key)
{
    cJSON *value = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(value) ? NULL : value;
}

// Takes `value`, and returns it if it could be set.
static cJSON *set(cJSON *object, const char *key, cJSON *value)
{
    if (!cJSON_IsObject(object)) {
        cJSON_Delete(value);
        return NULL;
    }
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    cJSON_AddItemToObject(object, key, value);
    return value;
}

static cJSON *section(cJSON *object, const char *key)
{
    return member(object, key) ? member(object, key) : set(object, key, cJSON_CreateObject());
}

static double number_or(const cJSON *object, const char *key, double fallback)
{
    const cJSON *value = member(object, key);
    return value && cJSON_IsNumber(value) ? value->valuedouble : fallback;
}

static const char *text_or(const cJSON *object, const char *key, const char *fallback)
{
    const char *text = cJSON_GetStringValue(member(object, key));
    return text ? text : fallback;
}

cJSON *scene_around_model(const char *reference, Bytes report, const SceneFlags *flags)
{
    cJSON *scene =
        allocated(json_parse_unchecked((Bytes){(const uint8_t *)product_shot, strlen(product_shot)}));
    cJSON *model = cJSON_GetArrayItem(member(scene, "objects"), 0);
    set(model, "model", cJSON_CreateString(reference));
    cJSON *facts = json_parse_unchecked(report);
    if (!flags->frames && !flags->turntable)
        set(scene, "time", cJSON_CreateNumber(number_or(facts, "poster_time", 0)));
    bool is_stl = strcmp(text_or(facts, "format", ""), "stl") == 0;
    set(model, "up_axis", cJSON_CreateString(flags->up_axis ? flags->up_axis : is_stl ? "z" : "y"));
    cJSON_Delete(facts);
    int side = MAX(flags->width, flags->height);
    set(section(scene, "output"), "width", cJSON_CreateNumber(side ? side : MODEL_PICTURE_SIDE));
    set(section(scene, "output"), "height", cJSON_CreateNumber(side ? side : MODEL_PICTURE_SIDE));
    return scene;
}

// One side alone keeps the aspect that the scene had.
static void apply_size(cJSON *output, const SceneFlags *flags)
{
    double aspect = number_or(output, "width", 0) / number_or(output, "height", 0);
    const char *const keys[] = {"width", "height"};
    int sides[] = {flags->width, flags->height};
    double scaled[] = {flags->height * aspect, flags->width / aspect};
    for (int i = 0; i < 2; i++) {
        double side = sides[i] ? sides[i] : isnormal(aspect) ? fmax(round(scaled[i]), 1) : 0;
        set(output, keys[i], side ? cJSON_CreateNumber(side) : cJSON_CreateNull());
    }
}

// A format, a container, or NULL if the extension is none of ours.
static const char *kind_of_path(const char *path)
{
    static const char *const kinds[][2] = {{".png", "png"},   {".apng", "png"},  {".jpg", "jpeg"},
                                           {".jpeg", "jpeg"}, {".webp", "webp"}, {".tar", "tar"},
                                           {".gif", "gif"},   {".mp4", "mp4"}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(kinds); i++)
        if (strcasecmp(extension, kinds[i][0]) == 0)
            return kinds[i][1];
    return NULL;
}

static const char *kind_of_reply(const cJSON *scene, bool is_numbered)
{
    const cJSON *output = member(scene, "output");
    const char *container = text_or(member(scene, "sequence"), "container", "apng");
    const char *pass = text_or(output, "pass", "color"), *depth = text_or(output, "depth_format", "png");
    if (cJSON_IsArray(member(output, "pass")))
        return "tar";
    if (!is_numbered && strcasecmp(container, "apng") != 0)
        return container;
    if (strcasecmp(pass, "annotations") == 0)
        return "json";
    return strcasecmp(pass, "depth") == 0 ? depth : text_or(output, "format", "png");
}

// These names are only for float depth.
static bool apply_depth_extension(cJSON *scene, const char *path, Problem *problem)
{
    static const char *const kinds[][2] = {{".tif", "tiff"}, {".tiff", "tiff"}, {".npy", "npy"}};
    const char *extension = strrchr(path, '.');
    cJSON *output = member(scene, "output");
    for (size_t i = 0; extension && i < COUNT_OF(kinds); i++) {
        if (strcasecmp(extension, kinds[i][0]) != 0)
            continue;
        if (strcasecmp(text_or(output, "pass", ""), "depth") != 0)
            return problem_at(problem, "/output/pass", "must be \"depth\" for a %s file", extension);
        if (!member(output, "depth_format"))
            set(output, "depth_format", cJSON_CreateString(kinds[i][1]));
    }
    return true;
}

static void apply_extension(cJSON *scene, const SceneFlags *flags, Problem *problem)
{
    const char *kind = kind_of_path(flags->output);
    bool is_tar = kind && strcmp(kind, "tar") == 0, is_webp = kind && strcmp(kind, "webp") == 0;
    bool is_film = kind && (strcmp(kind, "gif") == 0 || strcmp(kind, "mp4") == 0);
    if (is_film && !member(scene, "sequence"))
        set(section(scene, "sequence"), "frames", cJSON_CreateNumber(1));
    cJSON *sequence = member(scene, "sequence");
    if (sequence && !member(sequence, "container") && (is_tar || is_webp || is_film || flags->is_numbered))
        set(sequence, "container", cJSON_CreateString(flags->is_numbered ? "tar" : kind));
    if (!kind)
        return;
    if (!is_tar && !is_film && !member(member(scene, "output"), "format"))
        set(section(scene, "output"), "format", cJSON_CreateString(kind));
    const char *reply = kind_of_reply(scene, flags->is_numbered);
    if (strcasecmp(reply, kind) != 0)
        place_warn((Place){.problem = problem}, "%s gets \"%s\", as the scene asks, despite its extension",
                   flags->output, reply);
}

bool scene_apply_flags(cJSON *scene, const SceneFlags *flags, Problem *problem)
{
    if (flags->width || flags->height)
        apply_size(section(scene, "output"), flags);
    if (!isnan(flags->time))
        set(scene, "time", cJSON_CreateNumber(flags->time));
    if (flags->frames)
        set(section(scene, "sequence"), "frames", cJSON_CreateNumber(flags->frames));
    if (flags->fps)
        set(section(scene, "sequence"), "fps", cJSON_CreateNumber(flags->fps));
    if (flags->background)
        set(set(scene, "background", cJSON_CreateObject()), "color", cJSON_CreateString(flags->background));
    if (flags->lighting)
        set(scene, "lighting", cJSON_CreateString(flags->lighting));
    if (flags->turntable)
        set(section(scene, "sequence"), "turntable", cJSON_CreateTrue());
    apply_extension(scene, flags, problem);
    if (flags->is_numbered && cJSON_IsArray(member(member(scene, "output"), "pass")))
        return problem_at(problem, "/output/pass", "a list of passes goes to a tar, not to numbered frames");
    return apply_depth_extension(scene, flags->output, problem);
}
