// Bytes or text that grow at the end.
#pragma once

#include "base/common.h"

// Zero-initialised, a buffer is empty and ready. A zero byte always follows its contents.
typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Buffer;

// Makes room for `size` more bytes and returns where they go. buffer_commit() counts those written.
uint8_t *buffer_reserve(Buffer *buffer, size_t size);
void buffer_commit(Buffer *buffer, size_t size);

void buffer_append(Buffer *buffer, const void *data, size_t size);
void buffer_append_text(Buffer *buffer, const char *text);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

const char *buffer_text(const Buffer *buffer);
Bytes buffer_bytes(const Buffer *buffer);
void buffer_clear(Buffer *buffer); // keeps the memory
void buffer_free(Buffer *buffer);
