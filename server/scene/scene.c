#include "scene/scene.h"

#include <string.h>

#include "scene/animation.h"
#include "scene/picture.h"
#include "scene/tables.h"
#include "scene/turntable.h"

static const Field scene_fields[] = {
    {FIELD(Scene, version, FIELD_INT), .fallback = "1", RANGE(1, 1), .help = "The version of this format."},
    {FIELD(Scene, output, FIELD_OBJECT), .table = &output_table, .help = "The picture's size and format."},
    {FIELD(Scene, camera, FIELD_OBJECT), .table = &camera_table,
     .help = "The point of view. By default it frames the objects."},
    {FIELD(Scene, background, FIELD_OBJECT), .table = &background_table,
     .help = "A colour, a photo or the environment. By default it is transparent."},
    {FIELD(Scene, environment, FIELD_OBJECT), .table = &environment_table, .help = "Light from all around."},
    {FIELD(Scene, lights, FIELD_LIST), .table = &light_table,
     .help = "With neither this nor `environment`, the scene gets the studio preset and one key light."},
    {FIELD(Scene, lighting, FIELD_ENUM), .fallback = "\"raster\"", .names = lighting_names,
     .help = "`traced` adds occlusion, bounced light, reflections of the scene and true penumbras."},
    {FIELD(Scene, lighting_quality, FIELD_NUMBER), .fallback = "1", RANGE(0.1, 64),
     .help = "Multiplies the number of rays that traced light takes."},
    {FIELD(Scene, objects, FIELD_LIST), .table = &object_table, .help = "What is drawn."},
    {FIELD(Scene, decals, FIELD_LIST), .table = &decal_table,
     .help = "Pictures that are projected onto the objects. Later ones paint over earlier ones."},
    {FIELD(Scene, effects, FIELD_EFFECTS), .help = "The effect stack, applied in order."},
    {FIELD(Scene, labels, FIELD_LIST), .table = &label_table,
     .help = "Text, images and bars that are drawn over the finished frame."},
    {.key = "time",
     .type = FIELD_DOUBLE,
     .offset = offsetof(Scene, start_time),
     .fallback = "0",
     MOMENT,
     .help = "The moment to show, for `animations`, a model's `animation` and effects that move."},
    {FIELD(Scene, animations, FIELD_LIST), .table = &animation_table,
     .help = "Values that change with time."},
    {FIELD(Scene, sequence, FIELD_OBJECT), .table = &sequence_table, .help = "Asks for a run of frames."},
};

// An effect of an unknown type has been reported already, and may be the one that is looked for.
static bool may_have_fog_of_war(const Scene *scene)
{
    for (size_t i = 0; i < scene->effects.count; i++) {
        const Effect *effect = &scene->effects.items[i];
        if (!effect->descriptor || (effect->enabled && effect->descriptor->reads_sight))
            return true;
    }
    return false;
}

// An object's id is by default 1 + its index.
static void warn_of_default_ids(const Scene *scene, Problem *problem)
{
    for (size_t i = UINT16_MAX; i < scene->objects.count; i++) {
        const SceneObject *object = &scene->objects.items[i];
        if (!GIVEN(object, id)) {
            place_warn(
                (Place){.problem = problem, .subject = object->origin.pointer},
                "ids end at %d, so from here on default ids repeat lower ones; give these objects an \"id\"",
                UINT16_MAX);
            return;
        }
    }
}

static void check_scene(const void *object, Problem *problem)
{
    const Scene *scene = object;
    if (GIVEN(scene, sequence))
        sequence_check_output(&scene->sequence, &scene->output, problem);
    lighting_check(scene, problem);
    if (scene->background.environment && GIVEN(scene, lights) && !GIVEN(scene, environment))
        place_fail(AT(&scene->background, environment), "the scene has no \"environment\" to show");
    if (passes_include(&scene->output.pass, PASS_FOG_MAP) && !may_have_fog_of_war(scene))
        place_fail(AT(&scene->output, pass), "\"fog_map\" needs an enabled \"fog_of_war\" effect");
    if (passes_include(&scene->output.pass, PASS_ID) || passes_include(&scene->output.pass, PASS_ANNOTATIONS))
        warn_of_default_ids(scene, problem);
}

const FieldTable scene_table = {
    .name = "scene",
    .help = "Everything that one request draws. Every key is optional.",
    FIELDS(Scene, scene_fields),
    .check = check_scene,
};

float scene_frame_time(const Scene *scene, int frame)
{
    return (float)(scene->start_time + frame / scene->sequence.fps);
}

void scene_set_time(Scene *scene, float time)
{
    scene->time = time;
    for (size_t i = 0; i < scene->animations.count; i++)
        animation_apply(&scene->animations.items[i], time);
    for (size_t i = 0; i < scene->lights.count; i++)
        light_fill_defaults(&scene->lights.items[i]);
    for (size_t i = 0; i < scene->pictures.count; i++) {
        Scene *inner = &scene->pictures.items[i]->scene;
        scene_set_time(inner, GIVEN(inner, start_time) ? (float)inner->start_time : time);
    }
}

bool scene_animates(const Scene *scene, const void *member)
{
    for (size_t i = 0; i < scene->animations.count; i++)
        if (scene->animations.items[i].channel.member == member)
            return true;
    return scene->outer && scene_animates(scene->outer, member);
}

static bool check_animated(const Scene *scene, int frame, Problem *problem)
{
    size_t earlier_errors = problem->error_total;
    for (size_t i = 0; i < scene->animations.count; i++) {
        const SceneAnimation *animation = &scene->animations.items[i];
        record_check(animation->channel.owner, problem);
        if (problem->error_total > earlier_errors)
            return problem_at(problem, animation->origin.pointer, "leads to that error in frame %d, at %g s",
                              frame, scene->time);
    }
    for (size_t i = 0; i < scene->pictures.count; i++)
        if (!check_animated(&scene->pictures.items[i]->scene, frame, problem))
            return false;
    return true;
}

// Keys that are each in range can still disagree with another member at some moment. Finding that out
// now keeps a sequence from failing halfway.
static void check_later_frames(Scene *scene, Problem *problem)
{
    for (int frame = 1; frame < scene->sequence.frames && (scene->animations.count || scene->pictures.count);
         frame++) {
        scene_set_time(scene, scene_frame_time(scene, frame));
        if (!check_animated(scene, frame, problem))
            return;
    }
}

void scene_bind(Reader *reader, Scene *scene)
{
    // The renderer's errors may be about defaults.
    scene->output.origin.pointer = json_pointer_key(reader->arena, scene->origin.pointer, "output");
    scene->camera.origin.pointer = json_pointer_key(reader->arena, scene->origin.pointer, "camera");
    scene->at_start = scene;
    animations_bind(reader, scene);
}

static Scene *read_once(const cJSON *json, Arena *arena, Problem *problem)
{
    size_t earlier_errors = problem->error_total;
    Scene *scene = ARENA_NEW(arena, Scene, 1);
    Reader reader = {.arena = arena, .problem = problem, .scene = scene};
    if (!reader_object(&reader, &scene_table, json, PATH_AT(""), scene))
        return NULL;
    scene_bind(&reader, scene);
    turntable_add(&reader, scene);
    scene_set_time(scene, scene_frame_time(scene, 0));
    reader_check(&reader);
    if (problem->error_total == earlier_errors)
        check_later_frames(scene, problem);
    scene_set_time(scene, scene_frame_time(scene, 0));
    return problem->error_total == earlier_errors ? scene : NULL;
}

static bool frames_what_moves(const Scene *scene, bool is_animated_from_outside)
{
    bool does = is_animated_from_outside || (scene->animations.count && camera_is_automatic(&scene->camera));
    // A model is normalized with its nodes' offsets at time 0.
    for (size_t i = 0; i < scene->animations.count; i++)
        does |= scene->animations.items[i].target && strstr(scene->animations.items[i].target, "/nodes/");
    for (size_t i = 0; i < scene->pictures.count; i++) {
        const ScenePicture *picture = scene->pictures.items[i];
        does |= frames_what_moves(&picture->scene, picture->is_animated_from_outside);
    }
    return does;
}

static void keep_at_start(Scene *scene, Scene *copy)
{
    scene_set_time(copy, 0);
    scene->at_start = copy;
    for (size_t i = 0; i < scene->pictures.count; i++)
        keep_at_start(&scene->pictures.items[i]->scene, &copy->pictures.items[i]->scene);
}

Scene *scene_read_tree(const cJSON *json, Arena *arena, Problem *problem)
{
    Scene *scene = read_once(json, arena, problem);
    if (!scene || !frames_what_moves(scene, false))
        return scene;
    Scene *copy = read_once(json, arena, problem);
    if (copy)
        keep_at_start(scene, copy);
    return copy ? scene : NULL;
}

Scene *scene_read(Bytes json, Arena *arena, Problem *problem)
{
    cJSON *tree = json_parse(json, problem);
    Scene *scene = tree ? scene_read_tree(tree, arena, problem) : NULL;
    cJSON_Delete(tree);
    return scene;
}
