// The few types and macros that every layer uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> // MIN, MAX

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// A view of memory that something else owns.
typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

// Returns `memory`, or ends the process if it is NULL. Sizes are checked against limits first, so a
// failed allocation is no user's error, and a worker that dies costs one request.
void *allocated(void *memory) __attribute__((returns_nonnull));

// Milliseconds on the monotonic clock.
double clock_ms(void);
