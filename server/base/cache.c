#include "base/cache.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct CacheEntry {
    Digest key; // first, so that a key compares like an entry
    void *value;
    size_t size;
    CacheRelease *release;
    uint64_t round;
    struct CacheEntry *newer, *older;
} CacheEntry;

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Digest));
}

static void unlink_entry(Cache *cache, CacheEntry *entry)
{
    *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
    *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
}

static void make_newest(Cache *cache, CacheEntry *entry)
{
    entry->newer = NULL;
    entry->older = cache->newest;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
    cache->newest = entry;
    entry->round = cache->round;
    cache->round_size += entry->size;
}

void *cache_find(Cache *cache, Digest key)
{
    CacheEntry **node = tfind(&key, &cache->tree, compare_keys);
    if (!node) {
        cache->misses++;
        return NULL;
    }
    CacheEntry *entry = *node;
    if (entry->round != cache->round) {
        cache->hits++;
        unlink_entry(cache, entry);
        make_newest(cache, entry);
    }
    return entry->value;
}

void *cache_add(Cache *cache, Digest key, void *value, size_t size, CacheRelease *release)
{
    CacheEntry *entry = allocated(malloc(sizeof *entry));
    *entry = (CacheEntry){.key = key, .value = value, .size = size + sizeof *entry, .release = release};
    allocated(tsearch(entry, &cache->tree, compare_keys));
    make_newest(cache, entry);
    cache->size += entry->size;
    return value;
}

void cache_trim(Cache *cache, size_t budget)
{
    for (CacheEntry *entry = cache->oldest, *newer; entry && cache->size > budget; entry = newer) {
        newer = entry->newer;
        unlink_entry(cache, entry);
        tdelete(entry, &cache->tree, compare_keys);
        cache->size -= entry->size;
        entry->release(entry->value);
        free(entry);
    }
    cache->round++;
    cache->round_size = 0;
}
