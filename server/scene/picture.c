#include "scene/picture.h"

#include <string.h>

#include "scene/animation.h"
#include "scene/tables.h"
#include "scene/values.h"

static const char *const fit_names[] = {"contain", "stretch", NULL};

static const Field text_picture_fields[] = {
    {FIELD(SceneText, text, FIELD_STRING), .required = true,
     .help = "Plain text, never markup. `\\n` starts a new line."},
    TEXT_STYLE_FIELDS("64"),
    {FIELD(TextPicture, fit, FIELD_ENUM), .fallback = "\"contain\"", .names = fit_names,
     .help =
         "`contain` makes the text as large as its place allows, keeping its proportions. `stretch` fills "
         "the place, as an image does."},
};

static void check_text_picture(const void *object, Problem *problem)
{
    text_check(object, problem);
}

const FieldTable text_picture_table = {
    .name = "text_picture",
    .help = "Text as a picture. It is scaled to its place, so its lengths count only in proportion to "
            "`font_size`.",
    FIELDS(TextPicture, text_picture_fields),
    .check = check_text_picture,
};

static const Field scene_picture_fields[] = {
    {FIELD(ScenePicture, scene, FIELD_OBJECT), .table = &scene_table, .required = true,
     .help =
         "Without a size in its `output`, it is drawn at the size at which it shows. Without a `time`, it "
         "runs on the clock of the scene around it."},
};

static void check_scene_picture(const void *object, Problem *problem)
{
    const Scene *scene = &((const ScenePicture *)object)->scene;
    const SceneOutput *output = &scene->output;
    REFUSE_IF_GIVEN(scene, sequence,
                    "a scene that is a picture has no sequence of its own; it plays in the outer one");
    if (output->pass.is_list || output->pass.items[0] != PASS_COLOR)
        REFUSE_IF_GIVEN(output, pass, "must be \"color\" in a scene that is a picture");
    WARN_IF_GIVEN(output, format, "in a scene that is a picture");
}

const FieldTable scene_picture_table = {
    .name = "scene_picture",
    .help = "A scene as a picture. It is drawn first, and shares the request's files and limits.",
    FIELDS(ScenePicture, scene_picture_fields),
    .check = check_scene_picture,
};

static bool read_scene_picture(Reader *reader, const cJSON *json, const JsonPath *path, ScenePicture *picture)
{
    Place place = {reader->problem, reader_pointer(reader, path), NULL};
    if (!limit_allows(LIMIT_SCENE_DEPTH, reader->scene_depth + 1, place))
        return false;
    Scene *outer = reader->scene, *scene = &picture->scene;
    reader->scene = scene;
    reader->scene_depth++;
    reader_object(reader, &scene_picture_table, json, path, picture);
    reader->scene = outer;
    reader->scene_depth--;
    if (!scene->origin.given)
        return false;
    scene->outer = outer;
    scene_bind(reader, scene);
    if (!scene->output.origin.given)
        reader_start_origin(reader, (Record){.table = &output_table, .object = &scene->output},
                            scene->output.origin.pointer);
    picture->width = scene->output.width;
    picture->height = scene->output.height;
    char *text = allocated(cJSON_PrintUnformatted(json));
    picture->digest = digest_of(text, strlen(text));
    cJSON_free(text);
    *LIST_PUSH(reader->arena, &outer->pictures) = picture;
    return true;
}

bool read_picture(Reader *reader, const Field *field, const cJSON *json, const JsonPath *path, void *member)
{
    if (cJSON_IsString(json) || (field->may_be_false && cJSON_IsFalse(json)))
        return read_asset(reader, field, json, path, member);
    if (!cJSON_IsObject(json))
        return reader_expected(reader, path,
                               "a file name, a data: URI, a sha256: id, {\"text\": ...} or {\"scene\": ...}",
                               json);
    bool is_scene = cJSON_GetObjectItemCaseSensitive(json, "scene");
    AssetRef *picture = member;
    picture->reference = picture->pointer = reader_pointer(reader, path);
    picture->table = is_scene ? &scene_picture_table : &text_picture_table;
    picture->recipe = arena_alloc(reader->arena, 1, picture->table->size);
    bool is_read = is_scene ? read_scene_picture(reader, json, path, picture->recipe)
                            : reader_object(reader, picture->table, json, path, picture->recipe);
    if (!is_read)
        picture->recipe = NULL; // so that no animation leads into it
    return is_read;
}

void scene_picture_resize(ScenePicture *picture, int width, int height)
{
    SceneOutput *output = &picture->scene.output;
    output->width = width;
    output->height = height;
    origin_set(&output->origin, offsetof(SceneOutput, width), width > 0);
    origin_set(&output->origin, offsetof(SceneOutput, height), height > 0);
}
