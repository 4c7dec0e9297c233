#include "store/fog_map_file.h"

#include <libdeflate.h>
#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the structs below are the file's own bytes");

enum { VERSION = 1, DEFLATE_BEST_RATIO = 1032 };

typedef struct {
    char magic[8];
    uint32_t version;
} Preamble;

static const Preamble preamble = {{'b', 'l', 'i', 't', 'd', 'f', 'o', 'g'}, VERSION};

// After it come the cell sets of STATE_SETS; the blocked cells and the terrain's levels, if there are any;
// each shape, followed by its points; and the answers.
typedef struct {
    Box2d bounds;
    uint32_t resolution, step;
    uint32_t has_blocked, has_terrain;
    float max_height, target_height;
    uint32_t shape_count, answer_count;
} RecordHead;

typedef struct {
    uint32_t type, point_count;
    vec2s center, min, max;
    float radius, corner_radius, width;
} ShapeHead;

#define STATE_SETS(map)                                                              \
    {                                                                                \
        &(map)->current.visible, &(map)->current.explored, &(map)->previous.visible, \
            &(map)->previous.explored                                                \
    }

static size_t set_size(const CellSet *cells)
{
    return cells_word_count(cells) * sizeof *cells->words;
}

static size_t levels_size(const Grid *grid)
{
    return (size_t)grid->width * grid->height * sizeof(uint16_t);
}

void fog_map_record_write(const StoredFogMap *stored, Buffer *record)
{
    const FogMap *map = &stored->map;
    RecordHead head = {
        .bounds = map->grid.bounds,
        .resolution = MAX(map->grid.width, map->grid.height),
        .step = stored->step,
        .has_blocked = map->blocked.words != NULL,
        .has_terrain = map->terrain.levels != NULL,
        .max_height = map->terrain.max_height,
        .target_height = map->terrain.target_height,
        .shape_count = map->obstacles.count,
        .answer_count = stored->answers.size,
    };
    buffer_append(record, &head, sizeof head);
    const CellSet *sets[] = STATE_SETS(map);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        buffer_append(record, sets[i]->words, set_size(sets[i]));
    if (head.has_blocked)
        buffer_append(record, map->blocked.words, set_size(&map->blocked));
    if (head.has_terrain)
        buffer_append(record, map->terrain.levels, levels_size(&map->grid));
    for (size_t i = 0; i < map->obstacles.count; i++) {
        const Shape2d *shape = &map->obstacles.items[i];
        ShapeHead shape_head = {shape->type, shape->points.count, shape->center,        shape->min,
                                shape->max,  shape->radius,       shape->corner_radius, shape->width};
        buffer_append(record, &shape_head, sizeof shape_head);
        buffer_append(record, shape->points.items, shape->points.count * sizeof(vec2s));
    }
    buffer_append(record, stored->answers.data, stored->answers.size);
}

void fog_map_file_write(Bytes record, Buffer *file)
{
    buffer_append(file, &preamble, sizeof preamble);
    struct libdeflate_compressor *compressor = allocated(libdeflate_alloc_compressor(1));
    size_t room = libdeflate_gzip_compress_bound(compressor, record.size);
    uint8_t *stream = buffer_reserve(file, room);
    buffer_commit(file, libdeflate_gzip_compress(compressor, record.data, record.size, stream, room));
    libdeflate_free_compressor(compressor);
}

static bool take(Bytes *rest, void *into, size_t size)
{
    if (size > rest->size)
        return false;
    memcpy(into, rest->data, size);
    *rest = (Bytes){rest->data + size, rest->size - size};
    return true;
}

// NULL if too few bytes are left, which is found out before any memory is taken.
static void *take_copy(Bytes *rest, size_t size, Arena *arena)
{
    void *copy = size <= rest->size ? arena_alloc(arena, size, 1) : NULL;
    return copy && take(rest, copy, size) ? copy : NULL;
}

static bool take_cells(Bytes *rest, CellSet *cells)
{
    if (!take(rest, cells->words, set_size(cells)))
        return false;
    for (int row = 0; row < cells->height && cells->width % 64; row++) {
        if (cells_row(cells, row)[cells->stride - 1] >> (cells->width % 64))
            return false;
    }
    return true;
}

static bool is_length(float value)
{
    return value >= 0 && value <= PLANE_EXTENT;
}

static bool is_point(vec2s point)
{
    return is_length(fabsf(point.x)) && is_length(fabsf(point.y));
}

static bool take_shape(Bytes *rest, Arena *arena, Shape2d *shape)
{
    ShapeHead head;
    if (!take(rest, &head, sizeof head) || head.type > SHAPE2D_LINE)
        return false;
    *shape = (Shape2d){
        .type = head.type,
        .center = head.center,
        .radius = head.radius,
        .min = head.min,
        .max = head.max,
        .corner_radius = head.corner_radius,
        .points = {take_copy(rest, head.point_count * sizeof(vec2s), arena), head.point_count},
        .width = head.width,
    };
    for (size_t i = 0; shape->points.items && i < shape->points.count; i++) {
        if (!is_point(shape->points.items[i]))
            return false;
    }
    return shape->points.items && (head.type != SHAPE2D_POLYGON || head.point_count >= 3) &&
           is_point(head.center) && is_point(head.min) && is_point(head.max) && is_length(head.radius) &&
           is_length(head.corner_radius) && is_length(head.width);
}

static bool is_sound(const RecordHead *head)
{
    Box2d bounds = head->bounds;
    return is_point(bounds.min) && is_point(bounds.max) && bounds.max.x > bounds.min.x &&
           bounds.max.y > bounds.min.y && head->resolution >= 1 && head->step <= INT32_MAX &&
           is_length(head->target_height) && is_length(head->max_height) &&
           (!head->has_terrain || head->max_height > 0);
}

static bool take_map(Bytes *rest, const RecordHead *head, Arena *arena, FogMap *map)
{
    *map = fog_map_make(grid_make(head->bounds, (int)head->resolution), arena);
    CellSet *sets[] = STATE_SETS(map);
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        if (!take_cells(rest, sets[i]))
            return false;
    }
    if (head->has_blocked) {
        map->blocked = cells_make(&map->grid, arena);
        if (!take_cells(rest, &map->blocked))
            return false;
    }
    if (head->has_terrain) {
        map->terrain =
            (Terrain){take_copy(rest, levels_size(&map->grid), arena), head->max_height, head->target_height};
        if (!map->terrain.levels)
            return false;
    }
    if (head->shape_count > rest->size / sizeof(ShapeHead))
        return false;
    map->obstacles = (Shape2dList){ARENA_NEW(arena, Shape2d, head->shape_count), head->shape_count};
    for (size_t i = 0; i < map->obstacles.count; i++) {
        if (!take_shape(rest, arena, &map->obstacles.items[i]))
            return false;
    }
    return true;
}

static bool fail_damaged(Place place, const char *cause)
{
    return place_fail(place, "its file is damaged (%s); PUT resets the map and DELETE removes it", cause);
}

static bool read_record(Bytes rest, Arena *arena, StoredFogMap *stored, Place place)
{
    RecordHead head;
    if (!take(&rest, &head, sizeof head) || !is_sound(&head))
        return fail_damaged(place, "a bad header");
    if (!limit_allows(LIMIT_FOG_CELLS, head.resolution, place))
        return false;
    if (!take_map(&rest, &head, arena, &stored->map) || rest.size != head.answer_count)
        return fail_damaged(place, "contents that do not fit the header");
    for (size_t i = 0; i < rest.size; i++) {
        if (rest.data[i] > CELL_VISIBLE)
            return fail_damaged(place, "an unknown state");
    }
    stored->step = (int)head.step;
    stored->answers = (Bytes){arena_copy(arena, rest.data, rest.size), rest.size};
    return true;
}

bool fog_map_file_read(Bytes file, Arena *arena, StoredFogMap *stored, Place place)
{
    Preamble found;
    uint32_t record_size; // gzip ends with it
    if (!take(&file, &found, sizeof found) || memcmp(found.magic, preamble.magic, sizeof found.magic) != 0)
        return fail_damaged(place, "it does not start as a fog map does");
    if (found.version != VERSION)
        return place_fail(place, "its file has format version %u, and this blitd reads version %d",
                          found.version, VERSION);
    if (file.size < sizeof record_size)
        return fail_damaged(place, "it is cut short");
    memcpy(&record_size, file.data + file.size - sizeof record_size, sizeof record_size);
    if (record_size / DEFLATE_BEST_RATIO > file.size)
        return fail_damaged(place, "it is cut short");
    if (!limit_allows(LIMIT_DECODED, record_size, place))
        return false;

    Arena scratch = {0};
    uint8_t *record = arena_alloc(&scratch, record_size, 1);
    struct libdeflate_decompressor *decompressor = allocated(libdeflate_alloc_decompressor());
    bool is_whole = libdeflate_gzip_decompress(decompressor, file.data, file.size, record, record_size,
                                               NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(decompressor);
    bool is_read = is_whole ? read_record((Bytes){record, record_size}, arena, stored, place)
                            : fail_damaged(place, "its checksum is wrong");
    arena_free(&scratch);
    return is_read;
}
