#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sanitizer/asan_interface.h>

enum { BLOCK_SIZE = 32 * 1024, ALIGNMENT = 16, FIRST_LIST_CAPACITY = 4 };

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    size_t used, capacity;
    alignas(ALIGNMENT) uint8_t data[];
} ArenaBlock;

static ArenaBlock *insert_block(Arena *arena, ArenaBlock **link, size_t capacity)
{
    ArenaBlock *block = allocated(calloc(1, sizeof *block + capacity));
    block->capacity = capacity;
    ASAN_POISON_MEMORY_REGION(block->data, capacity);
    block->next = *link;
    *link = block;
    arena->size += capacity;
    return block;
}

static ArenaBlock *add_block(Arena *arena, size_t needed)
{
    if (needed <= BLOCK_SIZE / 4)
        return insert_block(arena, &arena->blocks, BLOCK_SIZE);
    // A large block is full at once, so the block in use stays in front.
    return insert_block(arena, arena->blocks ? &arena->blocks->next : &arena->blocks, needed);
}

void arena_reserve(Arena *arena, size_t size)
{
    insert_block(arena, &arena->blocks, size);
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return allocated(NULL);
    size_t padded = (bytes + ALIGNMENT) & ~(size_t)(ALIGNMENT - 1);
    ArenaBlock *block = arena->blocks;
    if (!block || block->capacity - block->used < padded)
        block = add_block(arena, padded);
    void *memory = block->data + block->used;
    block->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size + 1, 1);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(arena, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

// The capacity is not stored: it is the power of two at or above the count.
void *arena_grow(Arena *arena, void *items, size_t count, size_t size)
{
    if (count == 0)
        return arena_alloc(arena, FIRST_LIST_CAPACITY, size);
    if (count < FIRST_LIST_CAPACITY || (count & (count - 1)))
        return items;
    return memcpy(arena_alloc(arena, count * 2, size), items, count * size);
}

void arena_free(Arena *arena)
{
    for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (Arena){0};
}

void leave_to_arena(void *value __attribute__((unused)))
{
}
