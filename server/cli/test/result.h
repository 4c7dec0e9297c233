// What became of one scene, and the forms in which that is told.
#pragma once

#include "base/field.h"

typedef enum {
    VERDICT_PASSED,
    VERDICT_UPDATED, // its baseline was written
    VERDICT_DIFFERS,
    VERDICT_MISSING, // it has no baseline
    VERDICT_ERROR,   // it did not render, or a file could not be read or written
} Verdict;

// Its texts are valid UTF-8 with no control characters.
typedef struct {
    const char *name, *summary;
    const char *variant; // of the baseline that failed: "", or what it has before ".png"
    StringList notes;    // a scene's errors and warnings
    Verdict verdict;
    double seconds;
    // PNGs, made only for a report. A scene that passed has only `actual`, as a thumbnail.
    Bytes expected, actual, difference;
    Arena arena;
} TestResult;

typedef struct {
    const char *name; // of the folder
    const char *renderer, *update_command;
    int tolerance;
    double max_diff_ratio, seconds;
    TestResult *results;
    size_t count;
} TestRun;

static inline bool verdict_fails(Verdict verdict)
{
    return verdict > VERDICT_UPDATED;
}

// Formats text for a result: what a terminal or XML could not take becomes '?'.
const char *result_text(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

size_t run_count(const TestRun *run, Verdict verdict);
size_t run_failures(const TestRun *run);
bool run_has_changes(const TestRun *run); // failures that new baselines would settle

void result_print(const TestResult *result, int name_width);
void run_write_totals(const TestRun *run, Buffer *text); // as in "7 passed, 1 failed"
void run_write_junit(const TestRun *run, Buffer *xml);
void run_write_html(const TestRun *run, Buffer *html);

// Appends `form` with each "%s" replaced by an argument, escaped for XML and HTML.
void markup_append(Buffer *markup, const char *form, ...) PRINTF_LIKE(2);
