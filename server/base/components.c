#include "base/components.h"

#include <string.h>

// No member starts inside a float, so the origin's bit for its second byte is free to say this.
enum { LEFT_BIT = 1 };

void components_leave(Origin *origin, size_t offset, size_t size, bool are_left)
{
    for (size_t at = 0; at < size; at += sizeof(float))
        origin_set(origin, offset + at + LEFT_BIT, are_left);
}

void components_take_given(const Origin *origin, const void *member, size_t size, void *value)
{
    size_t offset = (size_t)((const char *)member - (const char *)origin);
    if (!origin_has(origin, offset))
        return;
    for (size_t at = 0; at < size; at += sizeof(float))
        if (!origin_has(origin, offset + at + LEFT_BIT))
            memcpy((char *)value + at, (const char *)member + at, sizeof(float));
}
