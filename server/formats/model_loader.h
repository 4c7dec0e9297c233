// What the loaders of all formats work with: the model to fill, memory within the limits, and the files
// beside it.
//
// A fault ends the loading at once, by a long jump back to loader_try(). So all memory comes from here, and
// whatever else must be released is handed to loader_defer().
#pragma once

#include <setjmp.h>

#include "base/cache.h"
#include "base/limit.h"
#include "model/graph.h"

// The way to the files beside a model.
typedef struct {
    // `uri` is as the file has it. Reports at `place` if it fails. The bytes last until model_read() ends.
    bool (*read)(void *context, const char *uri, Place place, Bytes *bytes);
    void *context;
    size_t memory_in_use; // by the request's other assets, which count against the same limit
} ModelSource;

typedef struct {
    void (*release)(void *resource);
    void *resource;
} Deferred;

typedef struct {
    Model *model;
    ModelGraph *graph;
    Arena *arena;  // the model's
    Arena scratch; // lasts while loading
    ModelSource source;
    Place place;
    jmp_buf *failure;
    size_t buffered; // bytes that loader_append() has taken
    LIST_OF(Deferred) deferred;
    Cache memos;
} Loader;

// Runs a step, and returns false if it ended in a fault.
bool loader_try(Loader *loader, void (*step)(Loader *loader, void *context), void *context);

_Noreturn void loader_fail(Loader *loader, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void loader_stop(Loader *loader); // when the error is reported already
void loader_warn(Loader *loader, const char *format, ...) PRINTF_LIKE(2);
bool loader_has_room_to_warn(Loader *loader); // if not, it counts the warning

// Later errors start with `inner`, which names a file or a place inside the present one, or is NULL.
// Returns the place to put back afterwards.
Place loader_enter(Loader *loader, const char *inner);

void loader_check_limit(Loader *loader, LimitId id, double amount);

// Memory, within the limit on decoded assets.
bool loader_has_room(const Loader *loader, double size);
void loader_check_memory(Loader *loader, double size);
void *loader_alloc(Loader *loader, Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define LOADER_KEEP(loader, Type, count) ((Type *)loader_alloc(loader, (loader)->arena, count, sizeof(Type)))
#define LOADER_SCRATCH(loader, Type, count) \
    ((Type *)loader_alloc(loader, &(loader)->scratch, count, sizeof(Type)))

// A buffer that lasts while loading, for an array that grows large. What is appended is not cleared.
Buffer *loader_buffer(Loader *loader);
void *loader_append(Loader *loader, Buffer *buffer, size_t size) __attribute__((returns_nonnull));
#define LOADER_APPEND(loader, buffer, Type) ((Type *)loader_append(loader, buffer, sizeof(Type)))
void loader_free_buffer(Loader *loader, Buffer *buffer); // early

// An arena for one step, which should free it when it is done. A fault frees it too.
Arena *loader_arena(Loader *loader);

// `size` bytes that belong to this key of this kind, and are zero when they are first asked for.
void *loader_memo(Loader *loader, const char *kind, Bytes key, size_t size) __attribute__((returns_nonnull));

void loader_defer(Loader *loader, void (*release)(void *resource), void *resource);
void loader_release(Loader *loader); // what was deferred, last first, and the scratch arena

// A copy in the model's arena, with '?' for each byte that is not UTF-8.
const char *loader_name(Loader *loader, Bytes name);

// Appends a node that holds nothing, under `parent` unless that is -1. With a name of NULL it gets no place
// among the model's node_names, and must come after all that have one.
int loader_add_node(Loader *loader, const Bytes *name, int parent);

// Reads a file beside the model, or a data: URI. Returns why it could not, or NULL.
const char *loader_fetch(Loader *loader, const char *uri, Bytes *bytes);

// Both copy what they are given. An image's index is returned.
int loader_add_image(Loader *loader, Bytes file, const char *label);
void loader_note_missing(Loader *loader, MissingFile file);
