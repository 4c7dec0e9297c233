// Memory that is freed all at once, so that an error path is a plain return.
#pragma once

#include <stdarg.h>

#include "base/common.h"

// Zero-initialised, an arena is empty and ready.
typedef struct {
    struct ArenaBlock *blocks;
    size_t size; // bytes taken from the system
} Arena;

// Zeroed and aligned to 16 bytes. Never NULL, even for a count of 0.
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

// Not zeroed, for something large that the caller writes all of.
void *arena_alloc_to_fill(Arena *arena, size_t size);

// What is allocated next lies in one piece of this size, as far as it fits.
void arena_reserve(Arena *arena, size_t size);

// The copy is followed by a zero byte.
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void arena_free(Arena *arena);

// Does nothing: the release function of a container whose values live in an arena.
void leave_to_arena(void *value);

#define LIST_OF(Type) \
    struct {          \
        Type *items;  \
        size_t count; \
    }

// Appends a zeroed item to a LIST_OF that only this macro has grown, and gives its address.
// Earlier items may move.
// NOLINTBEGIN(bugprone-sizeof-expression): the items may well be pointers
#define LIST_PUSH(arena, list)                                                               \
    ((list)->items = arena_grow(arena, (list)->items, (list)->count, sizeof *(list)->items), \
     &(list)->items[(list)->count++])
// NOLINTEND(bugprone-sizeof-expression)
void *arena_grow(Arena *arena, void *items, size_t count, size_t size) __attribute__((returns_nonnull));
