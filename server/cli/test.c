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
#include "pool/resources.h"

enum { WIDEST_NAME_COLUMN = 40 };

typedef struct {
    TestSetup setup;
    PoolOptions pool;
    const char *junit;
    StringList names; // of the scenes, without their suffix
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
    *LIST_PUSH(&command->arena, &command->names) = without_suffix(file_name, SCENE_SUFFIX, &command->arena);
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

// What looks like a test and is not run deserves a word.
static void consider_entry(TestCommand *command, const char *name)
{
    const char *folder = command->setup.folder;
    Arena *arena = &command->arena;
    Path path = path_printf("%s/%s", folder, name);
    if (is_folder(path.text)) {
        if (holds_baselines(path.text))
            fprintf(stderr, "blitd test: %s is not entered; test it on its own\n",
                    result_text(arena, "%s", path.text));
    } else if (ends_with(name, SCENE_SUFFIX) && !ends_with(name, ".schema.json")) {
        add_scene(command, name);
    } else if (ends_with(name, BASELINE_SUFFIX)) {
        if (access(
                path_printf("%s/%s" SCENE_SUFFIX, folder, without_suffix(name, BASELINE_SUFFIX, arena)).text,
                F_OK) != 0)
            fprintf(stderr, "blitd test: %s has no scene\n", result_text(arena, "%s", path.text));
    }
}

static void find_scenes(TestCommand *command, const char *operand, const Usage *usage)
{
    if (!is_folder(operand) && ends_with(operand, SCENE_SUFFIX) && access(operand, F_OK) == 0) {
        add_scene(command, basename(arena_printf(&command->arena, "%s", operand)));
        command->setup.folder = dirname(arena_printf(&command->arena, "%s", operand));
        return;
    }
    struct dirent **entries;
    int count = scandir(operand, &entries, NULL, versionsort);
    if (count < 0)
        usage_fail(usage, "%s: %s", operand, strerror(errno));
    command->setup.folder = operand;
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            consider_entry(command, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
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
        .synopsis = "DIR|SCENE.json [OPTIONS]",
        .description = description,
        OPTIONS(options),
        .operand = "a folder of scenes",
        .takes_limits = true,
    };
    find_scenes(command, options_parse(&usage, argc, argv), &usage);
    if (assets && !is_folder(assets))
        usage_fail(&usage, "--assets %s is not a folder", assets);
    setup->standard.makes_pictures = setup->report_folder;
    worker->assets_folder = path_printf("%s", assets ? assets : setup->folder);
    worker->data_folder = path_printf("%s", data ? data : "");
    worker->device = path_printf("%s", device ? device : "");
}

static void prepare_results(TestCommand *command)
{
    Arena *arena = &command->arena;
    size_t count = command->names.count;
    command->run = (TestRun){.name = result_text(arena, "%s", command->setup.folder),
                             .renderer = "no renderer started",
                             .tolerance = command->setup.standard.tolerance,
                             .max_diff_ratio = command->setup.standard.max_diff_ratio,
                             .results = ARENA_NEW(arena, TestResult, count),
                             .count = count};
    command->is_done = ARENA_NEW(arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        const char *name = command->run.results[i].name = result_text(arena, "%s", command->names.items[i]);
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
        test_scene(&command->setup, command->names.items[index], &command->run.results[index]);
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
        fprintf(stderr, "blitd test: there are no scenes (NAME" SCENE_SUFFIX ") in %s\n", run->name);
    buffer_free(&totals);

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
        .pool = {.timeouts = {.request = 60, .sequence = INT32_MAX / 1000}, .setup.allow_shaders = true},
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
