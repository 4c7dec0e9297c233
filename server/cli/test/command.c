// `blitd test`: a folder of scenes against their baselines, on the workers that a server would use.
#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/test/scene_test.h"
#include "formats/models/model_file.h"
#include "pool/resources.h"

enum { WIDEST_NAME_COLUMN = 40 };

typedef struct {
    TestSetup setup;
    PoolOptions pool;
    const char *junit;
    LIST_OF(Subject) subjects;
    TestRun run;
    int name_width;
    Arena arena;

    pthread_mutex_t lock; // over the rest
    size_t started, printed;
    bool *is_done;
} TestCommand;

static const char description[] =
    "Renders each NAME.json in the folder and compares it with NAME.expected.png. A scene fails if\n"
    "it differs, has no baseline or does not render, and a folder with no scenes fails too.\n"
    "In a folder without scenes, each model's product shot is tested instead.\n"
    "\n"
    "  blitd test scenes --update                           # save the baselines\n"
    "  blitd test scenes --report report --junit junit.xml  # check them, as in CI";

static bool ends_with(const char *text, const char *suffix)
{
    return strlen(text) > strlen(suffix) && strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static char *without_suffix(const char *file_name, const char *suffix, Arena *arena)
{
    return arena_copy(arena, file_name, strlen(file_name) - strlen(suffix));
}

static void add_scene(TestCommand *command, const char *file_name)
{
    Arena *arena = &command->arena;
    *LIST_PUSH(arena, &command->subjects) = (Subject){without_suffix(file_name, SCENE_SUFFIX, arena),
                                                      arena_printf(arena, "%s", file_name), false};
}

static bool has_file(const TestCommand *command, const char *name, const char *suffix)
{
    return access(path_printf("%s/%s%s", command->setup.folder, name, suffix).text, F_OK) == 0;
}

// A model goes by its file's name without the extension, unless another has the same. Among scenes, a model
// is one of their assets until it has a baseline.
static void add_model(TestCommand *command, const char *file_name, StringList folder, bool needs_baseline)
{
    Arena *arena = &command->arena;
    const char *file = arena_printf(arena, "%s", file_name),
               *name = without_suffix(file, strrchr(file, '.'), arena);
    bool is_taken = has_file(command, name, SCENE_SUFFIX) || has_file(command, file, BASELINE_SUFFIX);
    for (size_t i = 0; i < folder.count; i++) {
        const char *other = folder.items[i];
        is_taken |= model_has_extension(other) && strrchr(other, '.') == other + strlen(name) &&
                    strncmp(other, name, strlen(name)) == 0 && strcmp(other, file) != 0;
    }
    name = is_taken ? file : name;
    if (!needs_baseline || has_file(command, name, BASELINE_SUFFIX))
        *LIST_PUSH(arena, &command->subjects) = (Subject){name, file, true};
}

static bool holds_baselines(const char *path)
{
    DIR *folder = opendir(path);
    const struct dirent *entry = NULL;
    while (folder && (entry = readdir(folder)) && !ends_with(entry->d_name, BASELINE_SUFFIX))
        continue;
    if (folder)
        closedir(folder);
    return entry;
}

static bool is_tested(const TestCommand *command, const char *name)
{
    for (size_t i = 0; i < command->subjects.count; i++)
        if (strcmp(command->subjects.items[i].name, name) == 0)
            return true;
    return false;
}

// What looks like a test and is not run deserves a word.
static void warn_if_passed_over(TestCommand *command, const char *name)
{
    Arena *arena = &command->arena;
    Path path = path_printf("%s/%s", command->setup.folder, name);
    if (is_folder(path.text) && holds_baselines(path.text))
        fprintf(stderr, "blitd test: %s is not entered; test it on its own\n",
                result_text(arena, "%s", path.text));
    else if (ends_with(name, BASELINE_SUFFIX) &&
             !is_tested(command, without_suffix(name, BASELINE_SUFFIX, arena)))
        fprintf(stderr, "blitd test: %s has no scene\n", result_text(arena, "%s", path.text));
}

static StringList list_folder(const char *path, Arena *arena, const Usage *usage)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, versionsort);
    if (count < 0)
        usage_fail(usage, "%s: %s", path, strerror(errno));
    StringList names = {0};
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            *LIST_PUSH(arena, &names) = arena_printf(arena, "%s", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return names;
}

static bool is_subfolder(const TestCommand *command, const char *name)
{
    return is_folder(path_printf("%s/%s", command->setup.folder, name).text);
}

static void find_subjects(TestCommand *command, const char *operand, const Usage *usage)
{
    Arena *arena = &command->arena;
    const char *last = basename(arena_printf(arena, "%s", operand));
    if (!is_folder(operand) && (ends_with(last, SCENE_SUFFIX) || model_has_extension(last)) &&
        access(operand, F_OK) == 0) {
        command->setup.folder = dirname(arena_printf(arena, "%s", operand));
        if (model_has_extension(last))
            add_model(command, last, list_folder(command->setup.folder, arena, usage), false);
        else
            add_scene(command, last);
        return;
    }
    command->setup.folder = operand;
    StringList names = list_folder(operand, arena, usage);
    for (size_t i = 0; i < names.count; i++)
        if (ends_with(names.items[i], SCENE_SUFFIX) && !ends_with(names.items[i], ".schema.json") &&
            !is_subfolder(command, names.items[i]))
            add_scene(command, names.items[i]);
    bool has_scenes = command->subjects.count;
    for (size_t i = 0; i < names.count; i++)
        if (model_has_extension(names.items[i]) && !is_subfolder(command, names.items[i]))
            add_model(command, names.items[i], names, has_scenes);
    for (size_t i = 0; i < names.count; i++)
        warn_if_passed_over(command, names.items[i]);
}

// This run's own command line, quoted for a shell, with --update.
static const char *update_command(int argc, char **argv, Arena *arena)
{
    Buffer line = {0};
    buffer_append_text(&line, "blitd test --update");
    for (int i = 1; i < argc; i++) {
        bool is_plain = argv[i][0] && !strpbrk(argv[i], " \t\n!\"#$&'()*;<>?[\\]^`{|}~");
        buffer_append_text(&line, is_plain ? " " : " '");
        for (const char *at = argv[i]; *at; at++)
            buffer_append(&line, *at == '\'' ? "'\\''" : at, *at == '\'' ? strlen("'\\''") : 1);
        buffer_append_text(&line, is_plain ? "" : "'");
    }
    const char *text = result_text(arena, "%s", buffer_text(&line));
    buffer_free(&line);
    return text;
}

static void parse_arguments(TestCommand *command, int argc, char **argv)
{
    TestSetup *setup = &command->setup;
    WorkerSetup *worker = &command->pool.setup;
    const char *assets = NULL, *data = NULL, *device = NULL;
    const Option options[] = {
        {"update", 0, NULL, "save each render that differs as its baseline", .flag = &setup->update},
        {"report", 0, "DIR", "write DIR/index.html, and the render of each scene that fails",
         .text = &setup->report_folder},
        {"junit", 0, "FILE", "write the results as JUnit XML", .text = &command->junit},
        {"tolerance", 0, "N", "how far a channel may be off before its pixel differs",
         .integer = &setup->standard.tolerance, .max = UINT16_MAX},
        {"max-diff-ratio", 0, "SHARE", "the share of a picture's pixels that may differ",
         .number = &setup->standard.max_diff_ratio, .max = 1},
        {"workers", 0, "N", "scenes that render at once (default: one a core, at most 8)",
         .integer = &command->pool.workers, .min = 1, .max = 256},
        {"timeout", 0, "SECONDS", "for a scene, and for each frame of a sequence",
         .number = &command->pool.timeouts.request, .min = 0.001, .max = 1e6},
        {"assets", 0, "DIR", "where the scenes' files are (default: the scenes' folder)", .text = &assets},
        {"data", 0, "DIR", "a server's data folder, for sha256: assets and stored fog maps", .text = &data,
         .has_twin = true},
        {"worker-memory", 0, "SIZE", "the most that a worker may allocate (default: 2 to 8 GiB)",
         .size = &worker->memory, .min = 64 * MIB, .has_twin = true},
        DEVICE_OPTION(&device),
        REQUIRE_GPU_OPTION(&worker->require_gpu),
    };
    const Usage usage = {
        .command = "test",
        .synopsis = "DIR|SCENE.json|MODEL [OPTIONS]",
        .description = description,
        OPTIONS(options),
        .operand = "a folder of scenes or models",
        .takes_limits = true,
    };
    find_subjects(command, options_parse(&usage, argc, argv), &usage);
    if (assets && !is_folder(assets))
        usage_fail(&usage, "--assets %s is not a folder", assets);
    setup->assets_folder = assets;
    command->run.update_command = update_command(argc, argv, &command->arena);
    setup->standard.makes_pictures = setup->report_folder;
    worker->assets_folder = path_printf("%s", assets ? assets : setup->folder);
    worker->data_folder = path_printf("%s", data ? data : "");
    worker->device = path_printf("%s", device ? device : "");
}

static void prepare_results(TestCommand *command)
{
    Arena *arena = &command->arena;
    size_t count = command->subjects.count;
    command->run = (TestRun){.name = result_text(arena, "%s", command->setup.folder),
                             .update_command = command->run.update_command,
                             .renderer = "no renderer started",
                             .tolerance = command->setup.standard.tolerance,
                             .max_diff_ratio = command->setup.standard.max_diff_ratio,
                             .results = ARENA_NEW(arena, TestResult, count),
                             .count = count};
    command->is_done = ARENA_NEW(arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        const char *name = command->run.results[i].name =
            result_text(arena, "%s", command->subjects.items[i].name);
        command->name_width = CLAMP((int)strlen(name), command->name_width, WIDEST_NAME_COLUMN);
    }
}

// One of these feeds each worker. Lines are printed in the scenes' order, as soon as that allows.
static void *take_scenes(void *argument)
{
    TestCommand *command = argument;
    pthread_mutex_lock(&command->lock);
    while (command->started < command->run.count) {
        size_t index = command->started++;
        pthread_mutex_unlock(&command->lock);
        test_scene(&command->setup, &command->subjects.items[index], &command->run.results[index]);
        pthread_mutex_lock(&command->lock);
        command->is_done[index] = true;
        while (command->printed < command->run.count && command->is_done[command->printed])
            result_print(&command->run.results[command->printed++], command->name_width);
    }
    pthread_mutex_unlock(&command->lock);
    return NULL;
}

static bool run_scenes(TestCommand *command)
{
    double start_ms = clock_ms();
    PoolOptions *pool = &command->pool;
    pool_fit_to_machine(pool);
    pool->queue = pool->workers = (int)MIN((size_t)pool->workers, command->run.count);
    Problem problem = {0};
    command->setup.pool = pool_start(pool, &problem);
    if (!command->setup.pool) {
        fprintf(stderr, "blitd test: %s\n", problem.errors.items[0].message);
        problem_free(&problem);
        return false;
    }
    command->run.renderer = result_text(&command->arena, "%s", pool_renderer_name(command->setup.pool));

    pthread_t *helpers = ARENA_NEW(&command->arena, pthread_t, (size_t)pool->workers);
    int count = 0;
    while (count + 1 < pool->workers && pthread_create(&helpers[count], NULL, take_scenes, command) == 0)
        count++;
    take_scenes(command);
    while (count--)
        pthread_join(helpers[count], NULL);
    pool_stop(command->setup.pool);
    command->run.seconds = (clock_ms() - start_ms) / 1000;
    return true;
}

static bool save_report(const TestRun *run, void (*write_to)(const TestRun *, Buffer *), const char *path)
{
    Buffer text = {0};
    write_to(run, &text);
    bool is_saved = test_save_file(path, buffer_bytes(&text));
    if (is_saved)
        printf("Wrote %s\n", path);
    else
        fprintf(stderr, "blitd test: cannot write %s: %s\n", path, strerror(errno));
    buffer_free(&text);
    return is_saved;
}

static int conclude(const TestCommand *command)
{
    const TestRun *run = &command->run;
    Buffer totals = {0};
    run_write_totals(run, &totals);
    if (run->count)
        printf("\n%s in %.1f s on %s\n", buffer_text(&totals), run->seconds, run->renderer);
    else
        fprintf(stderr, "blitd test: there are no scenes (NAME" SCENE_SUFFIX ") or models in %s\n",
                run->name);
    buffer_free(&totals);
    if (run_has_changes(run))
        printf("To accept the new pictures as the baselines: %s\n", run->update_command);

    bool succeeds = run->count && !run_failures(run);
    if (command->junit)
        succeeds &= save_report(run, run_write_junit, command->junit);
    if (command->setup.report_folder)
        succeeds &=
            save_report(run, run_write_html, path_printf("%s/index.html", command->setup.report_folder).text);
    return succeeds ? EXIT_OK : EXIT_FAILED;
}

int command_test(int argc, char **argv)
{
    TestCommand command = {
        .setup.standard = {.tolerance = 2, .max_diff_ratio = 0.001},
        .pool = {.long_after = DEFAULT_LONG_AFTER,
                 .recycle_after = DEFAULT_RECYCLE_AFTER,
                 .timeouts = {.request = 60, .sequence = INT32_MAX / 1000},
                 .setup.allow_shaders = true},
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    parse_arguments(&command, argc, argv);
    log_configure(LOG_ERROR, false);
    signal(SIGPIPE, SIG_IGN); // a worker may die while it is written to
    prepare_results(&command);
    int exit_code = command.run.count == 0 || run_scenes(&command) ? conclude(&command) : EXIT_NO_RENDERER;
    for (size_t i = 0; i < command.run.count; i++)
        arena_free(&command.run.results[i].arena);
    arena_free(&command.arena);
    return exit_code;
}
