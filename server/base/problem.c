#include "base/problem.h"

#include <string.h>

#include <cjson/cJSON.h>
#include <unistr.h>

enum { MAX_ERRORS = 200, MAX_WARNINGS = 1000 };

static char *as_utf8(char *text)
{
    uint8_t *end = (uint8_t *)text + strlen(text);
    for (uint8_t *bad = (uint8_t *)text; (bad = (uint8_t *)u8_check(bad, (size_t)(end - bad)));)
        *bad = '?';
    return text;
}

__attribute__((format(printf, 3, 0))) static const char *compose(Arena *arena, Place place,
                                                                 const char *format, va_list arguments)
{
    char *message = arena_vprintf(arena, format, arguments);
    return as_utf8(place.subject ? arena_printf(arena, "%s: %s", place.subject, message) : message);
}

__attribute__((format(printf, 3, 0))) static void add_error(Place place, Status status, const char *format,
                                                            va_list arguments)
{
    Problem *problem = place.problem;
    if (problem->error_total++ == 0)
        problem->status = status;
    if (problem->errors.count == MAX_ERRORS)
        return;
    ProblemError error = {.message = compose(&problem->arena, place, format, arguments)};
    if (place.pointer)
        error.pointer = as_utf8(arena_printf(&problem->arena, "%s", place.pointer));
    *LIST_PUSH(&problem->arena, &problem->errors) = error;
}

bool problem_fail(Problem *problem, Status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_error((Place){.problem = problem}, status, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_at(Problem *problem, const char *pointer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_error((Place){.problem = problem, .pointer = pointer}, STATUS_INVALID, format, arguments);
    va_end(arguments);
    return false;
}

bool place_fail(Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_error(place, STATUS_INVALID, format, arguments);
    va_end(arguments);
    return false;
}

static void add_warning(WarningList *warnings, Arena *arena, const char *warning)
{
    if (warnings->count == MAX_WARNINGS)
        return;
    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i], warning) == 0)
            return;
    *LIST_PUSH(arena, warnings) = arena_copy(arena, warning, strlen(warning));
}

void place_warn(Place place, const char *format, ...)
{
    Problem *problem = place.problem;
    Arena scratch = {0}; // a sequence repeats its warnings in every frame
    va_list arguments;
    va_start(arguments, format);
    const char *warning = compose(&scratch, place, format, arguments);
    va_end(arguments);
    if (problem->record)
        add_warning(&problem->record->warnings, problem->record->arena, warning);
    else
        add_warning(&problem->warnings, &problem->arena, warning);
    arena_free(&scratch);
}

void problem_begin_record(Problem *problem, WarningRecord *record, Arena *arena)
{
    *record = (WarningRecord){.arena = arena, .outer = problem->record};
    problem->record = record;
}

void problem_end_record(Problem *problem)
{
    const WarningRecord *record = problem->record;
    problem->record = record->outer;
    problem_replay_warnings(problem, record);
}

void problem_replay_warnings(Problem *problem, const WarningRecord *record)
{
    for (size_t i = 0; i < record->warnings.count; i++)
        place_warn((Place){.problem = problem}, "%s", record->warnings.items[i]);
}

static const char *status_title(Status status)
{
    static const struct {
        Status status;
        const char *title;
    } titles[] = {
        {STATUS_BAD_REQUEST, "Bad Request"},
        {STATUS_UNAUTHORIZED, "Unauthorized"},
        {STATUS_FORBIDDEN, "Forbidden"},
        {STATUS_NOT_FOUND, "Not Found"},
        {STATUS_METHOD_NOT_ALLOWED, "Method Not Allowed"},
        {STATUS_REQUEST_TIMEOUT, "Request Timeout"},
        {STATUS_CONFLICT, "Conflict"},
        {STATUS_PRECONDITION_FAILED, "Precondition Failed"},
        {STATUS_TOO_LARGE, "Content Too Large"},
        {STATUS_UNSUPPORTED_MEDIA, "Unsupported Media Type"},
        {STATUS_INVALID, "Unprocessable Content"},
        {STATUS_UNAVAILABLE, "Service Unavailable"},
        {STATUS_DEADLINE, "Gateway Timeout"},
        {STATUS_STORAGE_FULL, "Insufficient Storage"},
    };
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (titles[i].status == status)
            return titles[i].title;
    return "Internal Server Error";
}

static void add_detail(const Problem *problem, cJSON *document)
{
    Buffer detail = {0};
    if (problem->errors.count) {
        const ProblemError *first = &problem->errors.items[0];
        if (first->pointer && first->pointer[0])
            buffer_printf(&detail, "%s: ", first->pointer);
        buffer_append_text(&detail, first->message);
    }
    if (problem->error_total > 1)
        buffer_printf(&detail, " (and %zu more)", problem->error_total - 1);
    cJSON_AddStringToObject(document, "detail", buffer_text(&detail));
    buffer_free(&detail);
}

void problem_write_json(const Problem *problem, Buffer *json)
{
    cJSON *document = cJSON_CreateObject();
    cJSON_AddStringToObject(document, "title", status_title(problem->status));
    cJSON_AddNumberToObject(document, "status", problem->status);
    add_detail(problem, document);
    if (problem->status == STATUS_INVALID) {
        cJSON *errors = cJSON_AddArrayToObject(document, "errors");
        for (size_t i = 0; i < problem->errors.count; i++) {
            const ProblemError *error = &problem->errors.items[i];
            cJSON *item = cJSON_CreateObject();
            cJSON_AddStringToObject(item, "pointer", error->pointer ? error->pointer : "");
            cJSON_AddStringToObject(item, "message", error->message);
            cJSON_AddItemToArray(errors, item);
        }
    }
    char *text = allocated(cJSON_PrintUnformatted(document));
    buffer_printf(json, "%s\n", text);
    cJSON_free(text);
    cJSON_Delete(document);
}

void problem_free(Problem *problem)
{
    arena_free(&problem->arena);
    *problem = (Problem){0};
}
