#include "base/intern.h"

#include <search.h>
#include <string.h>

typedef struct {
    const char *kind;
    const void *key;
    size_t key_size;
} Entry;

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    if (a->key_size != b->key_size)
        return a->key_size < b->key_size ? -1 : 1;
    int order = memcmp(a->key, b->key, a->key_size);
    return order ? order : strcmp(a->kind, b->kind);
}

void *intern(Interner *interner, const char *kind, const void *key, size_t key_size, size_t record_size)
{
    Entry wanted = {kind, key, key_size};
    Entry **found = allocated(tsearch(&wanted, &interner->tree, compare_entries));
    if (*found == &wanted) {
        wanted.key = memcpy(arena_alloc(&interner->arena, 1, record_size), key, key_size);
        *found = arena_copy(&interner->arena, &wanted, sizeof wanted);
    }
    return (void *)(*found)->key;
}

void interner_free(Interner *interner)
{
    tdestroy(interner->tree, leave_to_arena);
    arena_free(&interner->arena);
    *interner = (Interner){0};
}
