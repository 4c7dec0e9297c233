#include "assets/content_key.h"

#include <stdlib.h>
#include <string.h>

#include "base/limit.h"

enum { SMALLEST_KEPT = 64 * 1024, SAMPLES = 64, SAMPLE_SIZE = 64, SHARE_OF_CACHE = 8 };

typedef struct {
    Digest digest;
    uint8_t copy[];
} KnownContent;

// Content of one size that agrees in these samples shares a slot, and the latest has it.
static Digest slot_of(Bytes content)
{
    struct {
        char purpose[8];
        size_t size;
        uint8_t samples[SAMPLES][SAMPLE_SIZE];
    } sketch = {.purpose = "content", .size = content.size};
    for (size_t i = 0; i < SAMPLES; i++)
        memcpy(sketch.samples[i], content.data + (content.size - SAMPLE_SIZE) * i / (SAMPLES - 1),
               SAMPLE_SIZE);
    return digest_of(&sketch, sizeof sketch);
}

Digest content_digest(Cache *cache, Bytes content)
{
    if (content.size < SMALLEST_KEPT || content.size > limits[LIMIT_CACHE].value / SHARE_OF_CACHE)
        return digest_of(content.data, content.size);
    Digest slot = slot_of(content);
    KnownContent *known = cache_find(cache, slot);
    if (known && memcmp(known->copy, content.data, content.size) == 0)
        return known->digest;
    if (!known)
        known = cache_add(cache, slot, allocated(malloc(sizeof *known + content.size)), content.size, free);
    memcpy(known->copy, content.data, content.size);
    known->digest = digest_of(content.data, content.size);
    return known->digest;
}
