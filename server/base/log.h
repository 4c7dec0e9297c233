// The server's log: one line on stderr for each event, as JSON or, on a terminal, as key=value text.
#pragma once

#include "base/common.h"

typedef enum { LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;

// A field holds its text if that is set, and else its number. One with empty text is left out.
typedef struct {
    const char *key;
    const char *text;
    double number;
} LogField;

#define LOG_TEXT(name, value)          \
    {                                  \
        .key = (name), .text = (value) \
    }
#define LOG_NUMBER(name, value)                  \
    {                                            \
        .key = (name), .number = (double)(value) \
    }

#define LOG(level, event, ...) \
    log_event(level, event, (LogField[]){__VA_ARGS__}, sizeof((LogField[]){__VA_ARGS__}) / sizeof(LogField))

// Call it before any thread starts.
void log_configure(LogLevel lowest, bool as_json);
void log_event(LogLevel level, const char *event, const LogField *fields, size_t count);
