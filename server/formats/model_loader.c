#include "formats/model_loader.h"

#include <string.h>

#include <cglm/struct.h>
#include <unistr.h>

#include "formats/uri.h"

bool loader_try(Loader *loader, void (*step)(Loader *loader, void *context), void *context)
{
    jmp_buf failure, *outer = loader->failure;
    loader->failure = &failure;
    if (setjmp(failure)) {
        loader->failure = outer;
        return false;
    }
    step(loader, context);
    loader->failure = outer;
    return true;
}

void loader_stop(Loader *loader)
{
    longjmp(*loader->failure, 1);
}

void loader_fail(Loader *loader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&loader->scratch, format, arguments);
    va_end(arguments);
    place_fail(loader->place, "%s", message);
    loader_stop(loader);
}

bool loader_has_room_to_warn(Loader *loader)
{
    bool has_room = loader->model->warnings.count < MODEL_MAX_WARNINGS;
    loader->model->unsaid_warnings += !has_room;
    return has_room;
}

void loader_warn(Loader *loader, const char *format, ...)
{
    StringList *warnings = &loader->model->warnings;
    bool *is_said = loader_memo(loader, format, (Bytes){0}, sizeof *is_said);
    if (*is_said && !strchr(format, '%'))
        return;
    *is_said = true;
    if (!loader_has_room_to_warn(loader))
        return;
    va_list arguments;
    va_start(arguments, format);
    *LIST_PUSH(loader->arena, warnings) = arena_vprintf(loader->arena, format, arguments);
    va_end(arguments);
}

Place loader_enter(Loader *loader, const char *inner)
{
    Place outer = loader->place;
    if (inner)
        loader->place.subject =
            outer.subject ? arena_printf(&loader->scratch, "%s: %s", outer.subject, inner) : inner;
    return outer;
}

void loader_check_limit(Loader *loader, LimitId id, double amount)
{
    if (!limit_allows(id, amount, loader->place))
        loader_stop(loader);
}

static double memory_with(const Loader *loader, double size)
{
    return (double)(loader->source.memory_in_use + loader->arena->size + loader->scratch.size +
                    loader->buffered) +
           size;
}

bool loader_has_room(const Loader *loader, double size)
{
    return memory_with(loader, size) <= (double)limits[LIMIT_DECODED].value;
}

void loader_check_memory(Loader *loader, double size)
{
    loader_check_limit(loader, LIMIT_DECODED, memory_with(loader, size));
}

void *loader_alloc(Loader *loader, Arena *arena, size_t count, size_t size)
{
    loader_check_memory(loader, (double)count * (double)size);
    return arena_alloc(arena, count, size);
}

static void release_buffer(void *buffer)
{
    buffer_free(buffer);
}

Buffer *loader_buffer(Loader *loader)
{
    Buffer *buffer = LOADER_SCRATCH(loader, Buffer, 1);
    loader_defer(loader, release_buffer, buffer);
    return buffer;
}

void *loader_append(Loader *loader, Buffer *buffer, size_t size)
{
    size_t capacity = buffer->capacity;
    if (buffer->size + size >= capacity)
        loader_check_memory(loader, (double)MAX(size, capacity));
    void *room = buffer_reserve(buffer, size);
    buffer_commit(buffer, size);
    loader->buffered += buffer->capacity - capacity;
    return room;
}

void loader_free_buffer(Loader *loader, Buffer *buffer)
{
    loader->buffered -= buffer->capacity;
    buffer_free(buffer);
}

static void release_arena(void *arena)
{
    arena_free(arena);
}

Arena *loader_arena(Loader *loader)
{
    Arena *arena = LOADER_SCRATCH(loader, Arena, 1);
    loader_defer(loader, release_arena, arena);
    return arena;
}

void *loader_memo(Loader *loader, const char *kind, Bytes key, size_t size)
{
    Digest digest = digest_of(kind, strlen(kind));
    digest = key.size ? digest_with(digest, key.data, key.size) : digest;
    void *memo = cache_find(&loader->memos, digest);
    return memo ? memo
                : cache_add(&loader->memos, digest, loader_alloc(loader, &loader->scratch, 1, size), 0,
                            leave_to_arena);
}

void loader_defer(Loader *loader, void (*release)(void *resource), void *resource)
{
    *LIST_PUSH(&loader->scratch, &loader->deferred) = (Deferred){release, resource};
}

void loader_release(Loader *loader)
{
    for (size_t i = loader->deferred.count; i-- > 0;)
        loader->deferred.items[i].release(loader->deferred.items[i].resource);
    cache_trim(&loader->memos, 0);
    arena_free(&loader->scratch);
}

const char *loader_name(Loader *loader, Bytes name)
{
    uint8_t *copy = arena_copy(loader->arena, name.data, name.size);
    for (uint8_t *bad = copy; (bad = (uint8_t *)u8_check(bad, (size_t)(copy + name.size - bad)));)
        *bad = '?';
    return (const char *)copy;
}

int loader_add_node(Loader *loader, const Bytes *name, int parent)
{
    int index = (int)loader->graph->nodes.count;
    loader_check_limit(loader, LIMIT_INSTANCES, index + 1);
    loader_check_memory(loader, 0);
    if (name)
        *LIST_PUSH(loader->arena, &loader->model->node_names) = loader_name(loader, *name);
    *LIST_PUSH(loader->arena, &loader->graph->nodes) = (Node){.placement = PLACEMENT_UNMOVED,
                                                              .rest.matrix = GLMS_MAT4_IDENTITY_INIT,
                                                              .parent = -1,
                                                              .mesh = -1,
                                                              .skin = -1,
                                                              .camera = -1,
                                                              .light = -1};
    if (parent >= 0)
        graph_link(loader->graph, loader->arena, parent, index);
    return index;
}

const char *loader_fetch(Loader *loader, const char *uri, Bytes *bytes)
{
    Problem caught = {0};
    Place place = {.problem = &caught};
    bool is_read = uri_is_data(uri) ? uri_decode_data(uri, &loader->scratch, bytes, place)
                                    : loader->source.read(loader->source.context, uri, place, bytes);
    const char *cause = is_read ? NULL : arena_printf(&loader->scratch, "%s", caught.errors.items[0].message);
    problem_free(&caught);
    // The source puts the file's name first, and callers have their own place for it.
    size_t length = strlen(uri);
    bool is_named = cause && strncmp(cause, uri, length) == 0 && strncmp(cause + length, ": ", 2) == 0;
    return is_named ? cause + length + 2 : cause;
}

int loader_add_image(Loader *loader, Bytes file, const char *label)
{
    loader_check_memory(loader, (double)file.size);
    *LIST_PUSH(loader->arena, &loader->model->images) =
        (ModelImage){.file = {arena_copy(loader->arena, file.data, file.size), file.size},
                     .label = arena_printf(loader->arena, "%s", label)};
    return (int)loader->model->images.count - 1;
}

void loader_note_missing(Loader *loader, MissingFile file)
{
    Arena *arena = loader->arena;
    loader_check_memory(loader, 0);
    *LIST_PUSH(arena, &loader->model->missing) = (MissingFile){
        .name = loader_name(loader, (Bytes){(const uint8_t *)file.name, strnlen(file.name, 200)}),
        .where = file.where ? arena_printf(arena, "%s", file.where) : NULL,
        .cause = arena_printf(arena, "%s", file.cause)};
}
