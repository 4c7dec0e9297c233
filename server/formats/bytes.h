// Reading a file from its front.
#pragma once

#include "base/common.h"

// Returns the next `size` bytes and steps over them, or NULL if fewer are left.
static inline const uint8_t *bytes_take(Bytes *rest, size_t size)
{
    if (size > rest->size)
        return NULL;
    *rest = (Bytes){rest->data + size, rest->size - size};
    return rest->data - size;
}
