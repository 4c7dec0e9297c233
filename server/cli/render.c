// `blitd render`: one scene or model to a file, through the job that a server's worker runs.
#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/huge_pages.h"
#include "cli/input_file.h"
#include "cli/inspection.h"
#include "cli/render_output.h"
#include "cli/render_scene.h"
#include "formats/file_type.h"

typedef struct {
    InputFile input;
    SceneFlags flags;
    EngineOptions engine;
} RenderCommand;

static const char description[] =
    "Renders a scene to a file, with the same bytes as the server would send. A model (glTF, GLB,\n"
    "STL, OBJ, PLY, 3MF, FBX, Collada, or a ZIP of one) gets a product shot: framed, in studio\n"
    "light, on transparency, with a soft shadow.\n"
    "\n"
    "The output's extension (.png, .jpg, .webp, .gif, .mp4, .tar) chooses the format unless the\n"
    "scene does. A sequence is one file, or numbered ones if the output has %04d in its name.\n"
    "\n"
    "  blitd render scene.json -o picture.png\n"
    "  blitd render chair.glb -o chair.png --width 512\n"
    "  blitd render chair.glb -o chair.mp4 --turntable";

// A PNG under such a name would mislead. Any other name, such as a.tmp or /dev/stdout, gets one.
static void check_extension(const Usage *usage, const char *path)
{
    static const char *const unwritten[] = {".bmp",  ".tga", ".exr",  ".hdr", ".avif",
                                            ".heic", ".jxl", ".webm", ".mov", ".zip"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(unwritten); i++)
        if (strcasecmp(extension, unwritten[i]) == 0)
            usage_fail(usage, "blitd writes .png, .jpg, .webp, .gif, .mp4, .tar and float depth, but not %s",
                       extension);
    if (extension && is_numbered_path(path) &&
        (!strcasecmp(extension, ".gif") || !strcasecmp(extension, ".mp4")))
        usage_fail(usage, "numbered frames are .png, .jpg or .webp, but not %s", extension);
}

static void parse_arguments(RenderCommand *command, int argc, char **argv)
{
    SceneFlags *flags = &command->flags;
    bool no_shaders = false;
    const Option options[] = {
        {"output", 'o', "FILE", "where the picture goes; - is standard output", .text = &flags->output},
        {"assets", 0, "DIR", "where the scene's files are (default: the scene's folder)",
         .text = &command->input.sources.assets_folder},
        {"data", 0, "DIR", "a server's data folder, for sha256: assets and stored fog maps",
         .text = &command->input.sources.data_folder, .has_twin = true},
        {"width", 0, "PIXELS", "the picture's width; alone, it keeps the aspect", .integer = &flags->width,
         .min = 1},
        {"height", 0, "PIXELS", "the picture's height (a model's is 1024 x 1024)", .integer = &flags->height,
         .min = 1},
        {"background", 0, "COLOR", "a colour, such as white or '#f4f4f4', in place of the background",
         .text = &flags->background},
        {"lighting", 0, "KIND", "raster, or traced for bounced light and true reflections",
         .text = &flags->lighting},
        {"up-axis", 0, "y|z", "a model's up axis (default: z for an STL, else y)", .text = &flags->up_axis},
        {"time", 0, "SECONDS", "the moment to show, or to start from", .number = &flags->time, .min = -1e6,
         .max = 1e6},
        {"turntable", 0, NULL, "a sequence that goes once around, in 72 frames unless given",
         .flag = &flags->turntable},
        {"frames", 0, "N", "render a sequence of this many frames", .integer = &flags->frames, .min = 1},
        {"fps", 0, "N", "the sequence's frames a second", .number = &flags->fps, .min = 0.001, .max = 1000},
        {"no-shaders", 0, NULL, "refuse users' shaders", .flag = &no_shaders, .has_twin = true},
        DEVICE_OPTION(&command->engine.device),
        REQUIRE_GPU_OPTION(&command->engine.require_gpu),
    };
    const Usage usage = {
        .command = "render",
        .synopsis = "SCENE.json|MODEL|- -o OUT.png|- [OPTIONS]",
        .description = description,
        OPTIONS(options),
        .operand = "a scene or a model",
        .takes_limits = true,
    };
    flags->time = NAN;
    command->input.path = options_parse(&usage, argc, argv);
    command->engine.allow_shaders = !no_shaders;
    if (!flags->output || !flags->output[0])
        usage_fail(&usage, "say where the picture goes, as in -o picture.png");
    check_extension(&usage, flags->output);
    if (strcmp(flags->output, "-") == 0 && isatty(STDOUT_FILENO))
        usage_fail(&usage, "a picture would garble the terminal; redirect it, or give -o a file");
    input_choose_assets(&command->input, &usage);
    flags->is_numbered = is_numbered_path(flags->output);
}

// Gives the input's JSON, or NULL with no error if it is a model.
static cJSON *parse_scene(Bytes content, Problem *problem)
{
    FileKind kind = file_type_of(content).kind;
    if (file_is_model(kind))
        return NULL;
    if (kind != FILE_JSON && kind != FILE_UNKNOWN) {
        file_type_refuse(content, "a scene or a model", (Place){.problem = problem});
        return NULL;
    }
    // A glTF may hold strings that a scene may not, so this first look is a lenient one.
    cJSON *document = content.size <= limits[LIMIT_JSON].value ? json_parse_unchecked(content) : NULL;
    bool is_gltf = document ? cJSON_IsObject(cJSON_GetObjectItemCaseSensitive(document, "asset"))
                            : memmem(content.data, content.size, "\"asset\"", strlen("\"asset\"")) != NULL;
    cJSON_Delete(document);
    return is_gltf ? NULL : json_parse(content, problem);
}

// The engine keeps the model that it has inspected, so the render does not read it again.
static cJSON *shoot_model(RenderCommand *command, Engine *engine, Problem *problem)
{
    const char *reference = input_reference(&command->input);
    Buffer json = {0}, report = {0};
    inspection_write_request(reference, &json);
    JobRequest request = {
        .kind = JOB_INSPECT, .json = buffer_bytes(&json), .sources = command->input.sources};
    JobSink sink = inspection_sink(&report);
    cJSON *scene = job_run(engine, &request, &sink, &(JobStats){0}, problem)
                       ? scene_around_model(reference, buffer_bytes(&report), &command->flags)
                       : NULL;
    buffer_free(&report);
    buffer_free(&json);
    return scene;
}

static bool render(RenderCommand *command, Engine *engine, const cJSON *scene, Problem *problem)
{
    JobRequest request = {.kind = JOB_RENDER,
                          .scene = scene,
                          .sources = command->input.sources,
                          .loose_frames = command->flags.is_numbered};
    RenderOutput output = {.path = command->flags.output, .problem = problem};
    JobSink sink = render_output_sink(&output);
    heap_ask_for_huge_pages();
    return render_output_finish(&output, job_run(engine, &request, &sink, &(JobStats){0}, problem));
}

static int run(RenderCommand *command, Problem *problem)
{
    cJSON *scene = input_read(&command->input, problem)
                       ? parse_scene(buffer_bytes(&command->input.content), problem)
                       : NULL;
    if (scene && command->flags.up_axis)
        place_warn((Place){.problem = problem},
                   "--up-axis has no effect on a scene; give its object \"up_axis\"");
    if (problem->error_total)
        return EXIT_FAILED;
    Engine *engine = engine_start(&command->engine, problem);
    if (engine && !scene)
        scene = shoot_model(command, engine, problem);
    bool is_done = engine && scene && scene_apply_flags(scene, &command->flags, problem) &&
                   render(command, engine, scene, problem);
    cJSON_Delete(scene);
    if (!engine)
        return EXIT_NO_RENDERER;
    engine_stop(engine);
    return is_done ? EXIT_OK : EXIT_FAILED;
}

int command_render(int argc, char **argv)
{
    RenderCommand command = {0};
    parse_arguments(&command, argc, argv);
    Problem problem = {0};
    int result = run(&command, &problem);
    if (result == EXIT_NO_RENDERER)
        print_problem("blitd render", &problem);
    else
        print_model_problem(&command.input, &problem);
    buffer_free(&command.input.content);
    problem_free(&problem);
    return result;
}
