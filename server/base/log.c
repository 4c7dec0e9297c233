#include "base/log.h"

#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <unistr.h>

#include "base/io.h"
#include "base/json.h"

// Keeps a line within PIPE_BUF, so that the lines of several threads cannot mix.
enum { LONGEST_TEXT = 400 };

static LogLevel lowest_level;
static bool writes_json = true;

void log_configure(LogLevel lowest, bool as_json)
{
    lowest_level = lowest;
    writes_json = as_json;
}

// Quoted and escaped in both formats, for clients choose much of what is logged.
static void append_quoted(Buffer *line, const char *text)
{
    uint8_t clean[LONGEST_TEXT + 1] = {0};
    size_t length = strnlen(text, LONGEST_TEXT);
    memcpy(clean, text, length);
    for (uint8_t *bad = clean; (bad = (uint8_t *)u8_check(bad, (size_t)(clean + length - bad)));)
        *bad = '?';
    cJSON *string = cJSON_CreateStringReference((const char *)clean);
    char *quoted = allocated(cJSON_PrintUnformatted(string));
    buffer_append_text(line, quoted);
    cJSON_free(quoted);
    cJSON_Delete(string);
}

void log_event(LogLevel level, const char *event, const LogField *fields, size_t count)
{
    static const char *const level_names[] = {"info", "warning", "error"};
    if (level < lowest_level)
        return;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char time[32];
    strftime(time, sizeof time, "%FT%T", gmtime_r(&now.tv_sec, &(struct tm){0}));

    Buffer line = {0};
    buffer_printf(
        &line, writes_json ? "{\"time\":\"%s.%03ldZ\",\"level\":\"%s\",\"event\":\"%s\"" : "%s.%03ldZ %s %s",
        time, now.tv_nsec / 1000000, level_names[level], event);
    for (const LogField *field = fields; field < fields + count; field++) {
        if (field->text && !field->text[0])
            continue;
        buffer_printf(&line, writes_json ? ",\"%s\":" : " %s=", field->key);
        if (field->text)
            append_quoted(&line, field->text);
        else
            buffer_printf(&line, "%.15g", round(field->number * 1000) / 1000);
    }
    buffer_append_text(&line, writes_json ? "}\n" : "\n");
    io_write(STDERR_FILENO, buffer_bytes(&line));
    buffer_free(&line);
}
