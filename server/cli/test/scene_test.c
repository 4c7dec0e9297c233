#include "cli/test/scene_test.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "assets/folder.h"
#include "base/io.h"
#include "base/json.h"
#include "cli/inspection.h"
#include "cli/output_file.h"
#include "cli/render_scene.h"
#include "cli/test/baseline.h"

// Goes before the extension in the names of the files that hold Baselines.color_png.
#define COLOR_VARIANT ".color"

bool test_save_file(const char *path, Bytes content)
{
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&one_at_a_time);
    OutputFile file;
    bool is_open = folder_make(dirname(path_printf("%s", path).text)) && output_file_open(&file, path);
    bool is_written = is_open && io_write(file.fd, content);
    if (is_open && !is_written)
        output_file_discard(&file);
    bool is_saved = is_written && output_file_keep(&file);
    pthread_mutex_unlock(&one_at_a_time);
    return is_saved;
}

static bool load_file(const char *path, Arena *arena, Bytes *content)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    FileIdentity identity;
    bool is_read =
        file_identify(descriptor, &identity) && file_read(descriptor, identity.size, arena, content);
    close(descriptor);
    return is_read;
}

static bool fail(TestResult *result, const char *what, const char *why)
{
    result->verdict = VERDICT_ERROR;
    result->summary = result_text(&result->arena, "%s: %s", what, why);
    return false;
}

static void add_note(TestResult *result, const char *label, const char *text)
{
    const char *note = result_text(&result->arena, "%s%s%s", label, label[0] ? ": " : "", text);
    *LIST_PUSH(&result->arena, &result->notes) = note;
}

static const char *text_member(const cJSON *object, const char *key, const char *otherwise)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return text ? text : otherwise;
}

// The reply is a problem document.
static bool fail_with_reply(Bytes reply, const JobReport *report, TestResult *result)
{
    cJSON *problem = json_parse_unchecked(reply);
    const cJSON *errors = cJSON_GetObjectItemCaseSensitive(problem, "errors"), *error;
    fail(result, "it does not render", text_member(problem, "detail", report->error));
    if (cJSON_GetArraySize(errors) > 1)
        cJSON_ArrayForEach(error, errors)
            add_note(result, text_member(error, "pointer", ""), text_member(error, "message", ""));
    cJSON_Delete(problem);
    return false;
}

static bool take_reply(Task *task, Arena *arena, Bytes *reply, TestResult *result)
{
    Buffer warnings = {0};
    JobReport report = task_progress(task, &warnings).report;
    for (size_t at = 0; at < warnings.size; at += strlen(buffer_text(&warnings) + at) + 1)
        add_note(result, "warning", buffer_text(&warnings) + at);
    if (report.unsent_warnings)
        add_note(result, "warning", arena_printf(arena, "and %zu more", report.unsent_warnings));
    buffer_free(&warnings);

    Bytes mapped = spool_map(&task->reply);
    *reply = (Bytes){arena_copy(arena, mapped.data, mapped.size), mapped.size};
    spool_unmap(&task->reply, mapped);
    return (report.status == STATUS_OK && !report.error[0]) || fail_with_reply(*reply, &report, result);
}

static bool run_job(Pool *pool, JobKind kind, Bytes scene, Arena *arena, Bytes *reply, TestResult *result)
{
    Spool body = {.size = scene.size};
    buffer_append(&body.memory, scene.data, scene.size);
    Task *task =
        task_create(&(JobOrder){.kind = kind, .is_for_comparing = true, .body_size = scene.size}, body);
    if (!task)
        return fail(result, "it cannot be sent to a worker", strerror(errno));
    pool_submit(pool, task);
    while (!task_progress(task, NULL).is_done)
        pool_wait(pool, task, -1);
    bool is_rendered = take_reply(task, arena, reply, result);
    pool_give_up(pool, task);
    return is_rendered;
}

// False if the test's folder is outside the assets folder.
static bool reference_to(const TestSetup *setup, const char *file, Path *reference)
{
    Path folder;
    return realpath(setup->folder, folder.text) &&
           folder_reference(setup->assets_folder ? setup->assets_folder : setup->folder,
                            path_printf("%s/%s", strcmp(folder.text, "/") == 0 ? "" : folder.text, file),
                            reference);
}

// The scene that `blitd render` builds around the model. A worker reads it, as it may be a stranger's.
static bool shoot_model(const TestSetup *setup, const char *file, Arena *arena, Bytes *scene,
                        TestResult *result)
{
    Path reference;
    if (!reference_to(setup, file, &reference))
        return fail(result, "it cannot be read", "a model must be inside the folder that --assets names");
    Buffer json = {0};
    Bytes report;
    inspection_write_request(reference.text, &json);
    bool is_read = run_job(setup->pool, JOB_INSPECT, buffer_bytes(&json), arena, &report, result);
    if (is_read) {
        result->notes.count = 0; // the render repeats them
        cJSON *document = scene_around_model(reference.text, report, &(SceneFlags){0});
        buffer_clear(&json);
        json_write(document, false, &json);
        cJSON_Delete(document);
        *scene = (Bytes){arena_copy(arena, json.data, json.size), json.size};
    }
    buffer_free(&json);
    return is_read;
}

static bool render_as_baselines(const TestSetup *setup, const Subject *subject, Arena *arena,
                                Baselines *actual, TestResult *result)
{
    Bytes scene, reply;
    bool has_scene = subject->is_model ? shoot_model(setup, subject->file, arena, &scene, result)
                                       : load_file(path_printf("%s/%s", setup->folder, subject->file).text,
                                                   arena, &scene) ||
                                             fail(result, "it cannot be read", strerror(errno));
    if (!has_scene || !run_job(setup->pool, JOB_RENDER, scene, arena, &reply, result))
        return false;
    Problem problem = {0};
    bool has_pictures = baselines_of_reply(reply, arena, actual, (Place){.problem = &problem}) ||
                        fail(result, "it cannot be compared", problem.errors.items[0].message);
    problem_free(&problem);
    for (size_t i = 0; has_pictures && i < actual->left_out.count; i++)
        add_note(result, "not compared", actual->left_out.items[i]);
    return has_pictures;
}

static Path baseline_path(const TestSetup *setup, const char *name, const char *variant)
{
    return path_printf("%s/%s.expected%s.png", setup->folder, name, variant);
}

static void check_baseline(const TestSetup *setup, Path path, Bytes actual, Arena *arena, TestResult *result)
{
    Bytes expected = {0};
    if (!load_file(path.text, arena, &expected) && errno != ENOENT) {
        fail(result, "the baseline cannot be read", strerror(errno));
        return;
    }
    // A baseline with the same pixels keeps its bytes, so that an update leaves no noise in version control.
    if (judge(expected, actual, setup->standard, result) || !setup->update)
        return;
    result->verdict = VERDICT_UPDATED;
    result->summary = expected.data ? arena_printf(&result->arena, "baseline replaced; %s", result->summary)
                                    : "new baseline";
    if (!test_save_file(path.text, actual))
        fail(result, "the baseline cannot be written", strerror(errno));
}

// The scene has the worse of its two verdicts. The colour's baseline may be absent, as 0.1.0 saved none.
static void check_color_baseline(const TestSetup *setup, Path path, Bytes actual, Arena *arena,
                                 TestResult *result)
{
    if (!setup->update && access(path.text, F_OK) != 0 && errno == ENOENT) {
        add_note(result, "not compared", "the color pass, which has no baseline; --update saves one");
        return;
    }
    Verdict other_verdict = result->verdict;
    const char *other_summary = result->summary;
    check_baseline(setup, path, actual, arena, result);
    result->summary = arena_printf(&result->arena, "color: %s; the rest: %s", result->summary, other_summary);
    result->verdict = MAX(result->verdict, other_verdict);
    result->variant = COLOR_VARIANT;
}

// A failed scene's pictures go beside the report too, ready to become its baselines.
static void save_actual(const char *folder, const char *name, const char *variant, Bytes actual,
                        TestResult *result)
{
    Path path = path_printf("%s/%s.actual%s.png", folder, name, variant);
    if (!verdict_fails(result->verdict) || !actual.data)
        unlink(path.text);
    else if (!test_save_file(path.text, actual))
        add_note(result, path.text, strerror(errno));
}

static void add_to_report(const char *folder, const char *name, const Baselines *actual, TestResult *result)
{
    if (!verdict_fails(result->verdict))
        judge_keep_thumbnail(actual->color_png.data ? actual->color_png : actual->png, result);
    save_actual(folder, name, "", actual->png, result);
    save_actual(folder, name, COLOR_VARIANT, actual->color_png, result);
}

void test_scene(const TestSetup *setup, const Subject *subject, TestResult *result)
{
    double start_ms = clock_ms();
    const char *name = subject->name;
    Arena scratch = {0};
    Baselines actual;
    result->variant = "";
    if (render_as_baselines(setup, subject, &scratch, &actual, result))
        check_baseline(setup, baseline_path(setup, name, ""), actual.png, &scratch, result);
    else
        actual = (Baselines){0};
    if (actual.color_png.data && !verdict_fails(result->verdict))
        check_color_baseline(setup, baseline_path(setup, name, COLOR_VARIANT), actual.color_png, &scratch,
                             result);
    if (setup->report_folder)
        add_to_report(setup->report_folder, name, &actual, result);
    arena_free(&scratch);
    result->seconds = (clock_ms() - start_ms) / 1000;
}
