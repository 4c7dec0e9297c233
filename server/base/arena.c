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

static ArenaBlock *link_block(Arena *arena, ArenaBlock **link, ArenaBlock *block, size_t capacity)
{
    *block = (ArenaBlock){.next = *link, .capacity = capacity};
    arena->size += capacity;
    return *link = block;
}

static ArenaBlock *insert_block(Arena *arena, ArenaBlock **link, size_t capacity)
{
    ArenaBlock *block = link_block(arena, link, allocated(calloc(1, sizeof *block + capacity)), capacity);
    ASAN_POISON_MEMORY_REGION(block->data, capacity);
    return block;
}

// For a block that is full at once, so that the block in use stays in front.
static ArenaBlock **second_place(Arena *arena)
{
    return arena->blocks ? &arena->blocks->next : &arena->blocks;
}

static ArenaBlock *add_block(Arena *arena, size_t needed)
{
    return needed <= BLOCK_SIZE / 4 ? insert_block(arena, &arena->blocks, BLOCK_SIZE)
                                    : insert_block(arena, second_place(arena), needed);
}

void *arena_alloc_to_fill(Arena *arena, size_t size)
{
    ArenaBlock *block = link_block(arena, second_place(arena), allocated(malloc(sizeof *block + size)), size);
    block->used = size;
    return block->data;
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
