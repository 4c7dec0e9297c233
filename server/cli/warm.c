// `blitd warm`: fills the driver's shader cache, by drawing small product shots of the usual kinds of model.
// Those are warm_model.json with each of its materials and samplers in turn, with and without its tangents.
#include <math.h>

#include "base/embedded.h"
#include "cli/commands.h"
#include "cli/input_file.h"
#include "cli/inspection.h"
#include "cli/render_scene.h"
#include "formats/image/image.h"

static const char description[] =
    "Compiles the shaders of the usual product shots into the shader cache, so that a first\n"
    "picture does not wait for them: those of a model with one opaque material and a usual set\n"
    "of glTF's core maps, under an environment, with or without a shadow. The cache serves\n"
    "machines with the same driver, kind of processor and number of cores.";

// At this size the shadow's map has no side that is a power of two, as is usual. That would be other code.
enum { PICTURE_SIDE = 300 };

// The model's buffer. Its one triangle is listed so often that it is shaded as a real mesh is.
typedef struct {
    float positions[9], normals[9], tangents[12], uvs[6];
    uint8_t indices[3000];
} Triangle;

typedef struct {
    int material, sampler;
    bool has_tangents;
} Variant;

static cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static void write_variant(const cJSON *model, Variant variant, Buffer *json)
{
    cJSON *copy = allocated(cJSON_Duplicate(model, true)), *texture;
    cJSON *primitive = member(member(copy, "meshes")->child, "primitives")->child;
    cJSON_SetNumberHelper(member(primitive, "material"), variant.material);
    cJSON_ArrayForEach(texture, member(copy, "textures"))
        cJSON_SetNumberHelper(member(texture, "sampler"), variant.sampler);
    if (!variant.has_tangents)
        cJSON_DeleteItemFromObjectCaseSensitive(member(primitive, "attributes"), "TANGENT");
    json_write(copy, false, json);
    cJSON_Delete(copy);
}

// As `blitd render` shoots a model, and then on white with no floor. Each variant gets a new engine, because
// Mesa 22 stores a program's second machine code under a key that no first use would ask for.
static int shoot(const EngineOptions *options, AssetSources sources, Problem *problem)
{
    Engine *engine = engine_start(options, problem);
    if (!engine)
        return EXIT_NO_RENDERER;
    SceneFlags flags = {.width = PICTURE_SIDE, .time = NAN};
    cJSON *scene = scene_around_model("model", (Bytes){0}, &flags);
    JobRequest request = {.kind = JOB_RENDER, .scene = scene, .sources = sources};
    Buffer pictures = {0};
    JobSink sink = inspection_sink(&pictures);
    bool is_drawn = job_run(engine, &request, &sink, &(JobStats){0}, problem);
    cJSON_DeleteItemFromArray(member(scene, "objects"), 1);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(scene, "background"), "color", "white");
    is_drawn = is_drawn && job_run(engine, &request, &sink, &(JobStats){0}, problem);
    buffer_free(&pictures);
    cJSON_Delete(scene);
    engine_stop(engine);
    return is_drawn ? EXIT_OK : EXIT_FAILED;
}

static int shoot_variants(const EngineOptions *options, Problem *problem)
{
    Triangle triangle = {.positions = {0, 0, 1, 1, 0, 1, 0, 1, 0},
                         .normals = {0, 0, 1, 0, 0, 1, 0, 0, 1},
                         .tangents = {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1},
                         .uvs = {0, 0, 1, 0, 0, 1}};
    for (size_t i = 0; i < sizeof triangle.indices; i++)
        triangle.indices[i] = i % 3;
    Buffer map = {0}, json = {0};
    Image black = {.width = 2, .height = 2, .pixels = (uint8_t[2 * 2 * 4]){0}};
    image_encode(&black, (Encoding){.format = FORMAT_PNG}, &map, (Place){.problem = problem});

    cJSON *model = allocated(cJSON_Parse(embedded_find("cli/warm_model.json")->start));
    int samplers = cJSON_GetArraySize(member(model, "samplers")), result = EXIT_OK;
    int variants = cJSON_GetArraySize(member(model, "materials")) * samplers * 2;
    for (int i = 0; result == EXIT_OK && i < variants; i++) {
        buffer_clear(&json);
        write_variant(model, (Variant){i / 2 / samplers, i / 2 % samplers, i % 2}, &json);
        const RequestPart parts[] = {{"model", "", buffer_bytes(&json)},
                                     {"geometry", "", {(const uint8_t *)&triangle, sizeof triangle}},
                                     {"map", "", buffer_bytes(&map)}};
        result = shoot(options, (AssetSources){.parts = parts, .part_count = COUNT_OF(parts)}, problem);
    }
    cJSON_Delete(model);
    buffer_free(&json);
    buffer_free(&map);
    return result;
}

int command_warm(int argc, char **argv)
{
    EngineOptions engine_options = {0};
    const Option options[] = {DEVICE_OPTION(&engine_options.device),
                              REQUIRE_GPU_OPTION(&engine_options.require_gpu)};
    const Usage usage = {
        .command = "warm", .synopsis = "[OPTIONS]", .description = description, OPTIONS(options)};
    options_parse(&usage, argc, argv);

    Problem problem = {0};
    int result = shoot_variants(&engine_options, &problem);
    print_problem("blitd warm", &problem);
    problem_free(&problem);
    return result;
}
