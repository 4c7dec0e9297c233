// `blitd render`: one scene or model to a file, through the job that a server's worker runs.
#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "cli/render_output.h"
#include "cli/render_scene.h"
#include "formats/file_type.h"

typedef struct {
    const char *input;
    SceneFlags flags;
    AssetSources sources;
    EngineOptions engine;
    Path input_folder, real_input;
    RequestPart model_part;
} RenderCommand;

static const char description[] =
    "Renders a scene to a file, with the same bytes as the server would send. A glTF or GLB model\n"
    "gets a product shot: framed, in studio light, on transparency, with a soft shadow.\n"
    "\n"
    "The output's extension (.png, .jpg, .webp, .tar) chooses the format unless the scene does.\n"
    "A sequence is one animated PNG, or numbered files if the output has %04d in its name.\n"
    "\n"
    "  blitd render scene.json -o picture.png\n"
    "  blitd render chair.glb -o chair.png --width 512\n"
    "  blitd render chair.glb -o frames/%04d.png --turntable";

// A PNG under such a name would mislead. Any other name, such as a.tmp or /dev/stdout, gets one.
static void check_extension(const Usage *usage, const char *path)
{
    static const char *const unwritten[] = {".gif",  ".bmp",  ".tga", ".tif", ".tiff", ".exr", ".hdr",
                                            ".avif", ".heic", ".jxl", ".mp4", ".webm", ".mov", ".zip"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(unwritten); i++)
        if (strcasecmp(extension, unwritten[i]) == 0)
            usage_fail(usage, "blitd writes .png (animated too), .jpg, .webp and .tar, but not %s",
                       extension);
}

static void parse_arguments(RenderCommand *command, int argc, char **argv)
{
    SceneFlags *flags = &command->flags;
    bool no_shaders = false;
    const Option options[] = {
        {"output", 'o', "FILE", "where the picture goes; - is standard output", .text = &flags->output},
        {"assets", 0, "DIR", "where the scene's files are (default: the scene's folder)",
         .text = &command->sources.assets_folder},
        {"data", 0, "DIR", "a server's data folder, for sha256: assets and stored fog maps",
         .text = &command->sources.data_folder, .has_twin = true},
        {"width", 0, "PIXELS", "the picture's width; alone, it keeps the aspect", .integer = &flags->width,
         .min = 1},
        {"height", 0, "PIXELS", "the picture's height (a model's is 1024 x 1024)", .integer = &flags->height,
         .min = 1},
        {"time", 0, "SECONDS", "the moment to show, or to start from", .number = &flags->time, .min = -1e6,
         .max = 1e6},
        {"turntable", 0, NULL, "a sequence that goes once around, in 72 frames unless given",
         .flag = &flags->turntable},
        {"frames", 0, "N", "render a sequence of this many frames", .integer = &flags->frames, .min = 1},
        {"fps", 0, "N", "the sequence's frames a second", .number = &flags->fps, .min = 0.001, .max = 1000},
        {"no-shaders", 0, NULL, "refuse the shader effect", .flag = &no_shaders, .has_twin = true},
        DEVICE_OPTION(&command->engine.device),
        REQUIRE_GPU_OPTION(&command->engine.require_gpu),
    };
    const Usage usage = {
        .command = "render",
        .synopsis = "SCENE.json|MODEL.glb|- -o OUT.png|- [OPTIONS]",
        .description = description,
        OPTIONS(options),
        .operand = "a scene or a model",
        .takes_limits = true,
    };
    flags->time = NAN;
    command->input = options_parse(&usage, argc, argv);
    command->engine.allow_shaders = !no_shaders;
    if (!flags->output || !flags->output[0])
        usage_fail(&usage, "say where the picture goes, as in -o picture.png");
    check_extension(&usage, flags->output);
    if (strcmp(flags->output, "-") == 0 && isatty(STDOUT_FILENO))
        usage_fail(&usage, "a picture would garble the terminal; redirect it, or give -o a file");
    const char *assets = command->sources.assets_folder;
    if (assets && access(path_printf("%s/.", assets).text, X_OK) != 0)
        usage_fail(&usage, "--assets %s: %s", assets, strerror(errno));
    flags->is_numbered = is_numbered_path(flags->output);
    command->input_folder = path_printf("%s", command->input);
    if (!assets)
        command->sources.assets_folder = dirname(command->input_folder.text);
}

static bool read_input(const char *path, Buffer *content, Problem *problem)
{
    enum { CHUNK = 1 << 20 };
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    while (file && !feof(file) && !ferror(file) && content->size <= limits[LIMIT_BODY].value)
        buffer_commit(content, fread(buffer_reserve(content, CHUNK), 1, CHUNK, file));
    bool is_read = (file && !ferror(file)) || problem_fail(problem, STATUS_NOT_FOUND, "%s", strerror(errno));
    if (file && file != stdin)
        fclose(file);
    return is_read && limit_allows(LIMIT_BODY, (double)content->size, (Place){.problem = problem});
}

// A model in the assets folder goes by its name there, so that it finds the files around it. Any other is
// handed over as a request's part would be.
static const char *refer_to_model(RenderCommand *command, Bytes content)
{
    Path folder;
    const char *model = command->real_input.text;
    if (strcmp(command->input, "-") != 0 && realpath(command->input, command->real_input.text) &&
        realpath(command->sources.assets_folder, folder.text)) {
        size_t length = strcmp(folder.text, "/") == 0 ? 0 : strlen(folder.text);
        if (strncmp(model, folder.text, length) == 0 && model[length] == '/' && !strchr(model + length, ':'))
            return model + length + 1;
    }
    command->model_part = (RequestPart){.field_name = "model", .file_name = "", .bytes = content};
    command->sources.parts = &command->model_part;
    command->sources.part_count = 1;
    return command->model_part.field_name;
}

static cJSON *load_scene(RenderCommand *command, Bytes content, Problem *problem)
{
    FileKind kind = file_type_of(content).kind;
    if (kind != FILE_GLB && kind != FILE_JSON && kind != FILE_UNKNOWN) {
        file_type_refuse(content, "a scene or a glTF or GLB model", (Place){.problem = problem});
        return NULL;
    }
    if (kind != FILE_GLB) {
        cJSON *document = json_parse(content, problem);
        if (!cJSON_IsObject(cJSON_GetObjectItemCaseSensitive(document, "asset")))
            return document;
        cJSON_Delete(document);
    }
    return scene_around_model(refer_to_model(command, content), &command->flags);
}

static int render(RenderCommand *command, const cJSON *scene, Problem *problem)
{
    Engine *engine = engine_start(&command->engine, problem);
    if (!engine)
        return EXIT_NO_RENDERER;
    JobRequest request = {.kind = JOB_RENDER,
                          .scene = scene,
                          .sources = command->sources,
                          .loose_frames = command->flags.is_numbered};
    RenderOutput output = {.path = command->flags.output, .problem = problem};
    JobSink sink = render_output_sink(&output);
    JobStats stats;
    bool is_done = render_output_finish(&output, job_run(engine, &request, &sink, &stats, problem));
    engine_stop(engine);
    return is_done ? EXIT_OK : EXIT_FAILED;
}

// A scene's text may hold control characters, which a terminal would obey.
static void print_line(const char *source, const char *label, const char *message)
{
    Buffer line = {0};
    buffer_printf(&line, "%s: %s%s%s", source, label, *label ? ": " : "", message);
    for (const char *at = buffer_text(&line); *at; at++)
        fputc((unsigned char)*at < ' ' && *at != '\n' ? '?' : *at, stderr);
    fputc('\n', stderr);
    buffer_free(&line);
}

static void print_problem(const char *source, const Problem *problem)
{
    for (size_t i = 0; i < problem->warnings.count; i++)
        print_line(source, "warning", problem->warnings.items[i]);
    for (size_t i = 0; i < problem->errors.count; i++) {
        const ProblemError *error = &problem->errors.items[i];
        print_line(source, error->pointer ? error->pointer : "", error->message);
    }
    if (problem->error_total > problem->errors.count)
        fprintf(stderr, "%s: and %zu more errors\n", source, problem->error_total - problem->errors.count);
}

int command_render(int argc, char **argv)
{
    RenderCommand command = {0};
    parse_arguments(&command, argc, argv);
    Problem problem = {0};
    Buffer content = {0};
    cJSON *scene = NULL;
    if (read_input(command.input, &content, &problem))
        scene = load_scene(&command, buffer_bytes(&content), &problem);
    int result = EXIT_FAILED;
    if (scene && scene_apply_flags(scene, &command.flags, &problem))
        result = render(&command, scene, &problem);
    const char *input_name = strcmp(command.input, "-") == 0 ? "standard input" : command.input;
    print_problem(result == EXIT_NO_RENDERER ? "blitd render" : input_name, &problem);
    cJSON_Delete(scene);
    buffer_free(&content);
    problem_free(&problem);
    return result;
}
