// What is wrong with a request: all of its errors and warnings, each with its place.
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

typedef enum {
    STATUS_OK = 200,
    STATUS_CREATED = 201,
    STATUS_NO_CONTENT = 204,
    STATUS_NOT_MODIFIED = 304,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_METHOD_NOT_ALLOWED = 405,
    STATUS_REQUEST_TIMEOUT = 408,
    STATUS_CONFLICT = 409,
    STATUS_PRECONDITION_FAILED = 412,
    STATUS_TOO_LARGE = 413,
    STATUS_UNSUPPORTED_MEDIA = 415,
    STATUS_INVALID = 422,
    STATUS_INTERNAL = 500,
    STATUS_UNAVAILABLE = 503,
    STATUS_DEADLINE = 504,
    STATUS_STORAGE_FULL = 507,
} Status;

typedef struct {
    const char *pointer; // into the request's JSON; NULL if the error has no place there
    const char *message;
} ProblemError;

typedef LIST_OF(const char *) WarningList;

enum { WARNINGS_SHOWN = 16 }; // the rest are only counted

// The warnings of work whose result is cached, to be given again whenever that result is used.
typedef struct WarningRecord {
    WarningList warnings;
    Arena *arena;
    struct WarningRecord *outer;
} WarningRecord;

// Zero-initialised, a problem is empty and ready.
typedef struct {
    Status status; // of the first error; 0 while there is none
    LIST_OF(ProblemError) errors;
    size_t error_total; // also counts the errors that were too many to keep
    WarningList warnings;
    WarningRecord *record;
    Arena arena;
} Problem;

// Where an error would be reported. Readers of files take one, and so need know nothing of scenes.
typedef struct {
    Problem *problem;
    const char *pointer; // JSON pointer of the key that led here, or NULL
    const char *subject; // goes before each message, as in `chair.glb: ...`, or NULL
} Place;

// These three return false, so that `return problem_at(...)` reports and fails in one line.
bool problem_fail(Problem *problem, Status status, const char *format, ...) PRINTF_LIKE(3);
bool problem_at(Problem *problem, const char *pointer, const char *format, ...) PRINTF_LIKE(3); // a 422
bool place_fail(Place place, const char *format, ...) PRINTF_LIKE(2);                           // a 422

// A warning that is already there is not added again.
void place_warn(Place place, const char *format, ...) PRINTF_LIKE(2);

// Between these two, warnings are held in the record, whose texts go to `arena`. The second passes them on.
void problem_begin_record(Problem *problem, WarningRecord *record, Arena *arena);
void problem_end_record(Problem *problem);
void problem_replay_warnings(Problem *problem, const WarningRecord *record);

// Appends the RFC 9457 document. Bytes of a message that are not UTF-8 become '?'.
void problem_write_json(const Problem *problem, Buffer *json);
void problem_free(Problem *problem);
