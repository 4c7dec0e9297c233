#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint8_t *buffer_reserve(Buffer *buffer, size_t size)
{
    size_t needed = buffer->size + size + 1;
    if (!buffer->data || needed > buffer->capacity) {
        buffer->capacity = MAX(needed, MAX(buffer->capacity * 2, 256));
        buffer->data = allocated(realloc(buffer->data, buffer->capacity));
        buffer->data[buffer->size] = 0;
    }
    return buffer->data + buffer->size;
}

void buffer_commit(Buffer *buffer, size_t size)
{
    buffer->size += size;
    buffer->data[buffer->size] = 0;
}

void buffer_append(Buffer *buffer, const void *data, size_t size)
{
    if (size == 0)
        return;
    memcpy(buffer_reserve(buffer, size), data, size);
    buffer_commit(buffer, size);
}

void buffer_append_text(Buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    buffer_append(buffer, allocated(length < 0 ? NULL : text), (size_t)length);
    free(text);
}

const char *buffer_text(const Buffer *buffer)
{
    return buffer->data ? (const char *)buffer->data : "";
}

Bytes buffer_bytes(const Buffer *buffer)
{
    return (Bytes){(const uint8_t *)buffer_text(buffer), buffer->size};
}

void buffer_clear(Buffer *buffer)
{
    buffer->size = 0;
    if (buffer->data)
        buffer->data[0] = 0;
}

void buffer_free(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){0};
}
