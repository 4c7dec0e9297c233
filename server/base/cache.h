// What a worker keeps between requests, least recently used out first.
#pragma once

#include "base/digest.h"

typedef void CacheRelease(void *value);

// Zero-initialised, a cache is empty and ready. Only cache_trim() removes anything, so a value
// stays valid for the rest of the frame that found or added it.
typedef struct {
    void *tree;
    struct CacheEntry *newest, *oldest;
    uint64_t round;
    size_t size;       // of all entries
    size_t round_size; // of the entries used since the last trim, whether found or added
    uint64_t hits, misses;
} Cache;

void *cache_find(Cache *cache, Digest key); // NULL if absent

// The key must be absent. Returns `value`.
void *cache_add(Cache *cache, Digest key, void *value, size_t size, CacheRelease *release);

// Ends a round and releases the oldest entries until the rest fit in `budget`; 0 empties the cache.
void cache_trim(Cache *cache, size_t budget);
