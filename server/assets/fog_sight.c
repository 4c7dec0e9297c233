#include "assets/fog_sight.h"

#include <stdlib.h>
#include <string.h>

#include "assets/fog_setup.h"
#include "sight/edge_field.h"
#include "sight/walls.h"
#include "store/fog_map_history.h"
#include "store/fog_maps.h"

enum { CHANNELS = 4 };

// An entry of the cache of recent frames: a sight, or the texels of one.
typedef struct {
    Arena arena;
    FogSight sight;
    WarningRecord record;
    EdgeField fields[CHANNELS];
    CellSet by_walls; // what the next shows
    uint8_t *by_walls_texels;
} Kept;

static void release_kept(void *value)
{
    arena_free(&((Kept *)value)->arena);
    free(value);
}

static bool take_sight(const FogMap *map, SightWork *work, Arena *arena, FogSight *sight, Place place)
{
    if (!sight_work_spend(work, walls_cost(&map->grid, map->obstacles), place))
        return false;
    sight->map = (FogMap){
        .grid = map->grid,
        .current = {cells_copy(&map->current.visible, arena), cells_copy(&map->current.explored, arena)},
        .previous = {cells_copy(&map->previous.visible, arena), cells_copy(&map->previous.explored, arena)},
    };
    const CellSet *blocked = map->blocked.words ? &map->blocked : NULL;
    bool has_walls = map->obstacles.count || blocked;
    sight->by_walls =
        has_walls ? walls_surroundings(&map->grid, map->obstacles, blocked, arena) : (CellSet){0};
    return true;
}

static bool load_stored(const FogSource *source, const FogContext *context, FogSight *sight)
{
    const Origin *origin = &source->setup.origin;
    Place place = key_place(origin, "map", context->problem);
    SightWork work = {.shares = context->fog_count};
    Arena scratch = {0};
    StoredFogMap stored;
    bool is_loaded =
        fog_maps_load(assets_data_folder(context->assets), source->map, &scratch, &stored, place) &&
        fog_grid_allowed(&stored.map.grid, &work, place) &&
        sight_work_spend(&work, (double)scratch.size, place) &&
        (!origin_has(origin, offsetof(FogSource, step)) ||
         fog_history_rewind(&stored, source->step, &scratch, key_place(origin, "step", context->problem))) &&
        take_sight(&stored.map, &work, context->arena, sight, place);
    arena_free(&scratch);
    return is_loaded;
}

static void append_list(Buffer *bytes, const void *items, size_t count, size_t size)
{
    buffer_append(bytes, &count, sizeof count);
    buffer_append(bytes, items, count * size);
}

static void append_name(Buffer *bytes, const char *name)
{
    append_list(bytes, name, name ? strlen(name) + 1 : 0, 1);
}

static void append_viewers(Buffer *bytes, ViewerList viewers)
{
    buffer_append(bytes, &viewers.count, sizeof viewers.count);
    for (size_t i = 0; i < viewers.count; i++) {
        const Viewer *viewer = &viewers.items[i];
        const float numbers[] = {viewer->position.x,  viewer->position.y, viewer->direction.x,
                                 viewer->direction.y, viewer->radius,     viewer->angle,
                                 viewer->eye_height};
        buffer_append(bytes, numbers, sizeof numbers);
        append_list(bytes, viewer->trail.items, viewer->trail.count, sizeof(vec2s));
    }
}

static void append_obstacles(Buffer *bytes, Shape2dList obstacles)
{
    buffer_append(bytes, &obstacles.count, sizeof obstacles.count);
    for (size_t i = 0; i < obstacles.count; i++) {
        const Shape2d *shape = &obstacles.items[i];
        const float numbers[] = {shape->type,          shape->center.x, shape->center.y, shape->radius,
                                 shape->min.x,         shape->min.y,    shape->max.x,    shape->max.y,
                                 shape->corner_radius, shape->width};
        buffer_append(bytes, numbers, sizeof numbers);
        append_list(bytes, shape->points.items, shape->points.count, sizeof(vec2s));
        append_name(bytes, shape->name);
    }
}

static Digest sight_key(const FogSource *source, Digest ground_key)
{
    const FogSetup *setup = &source->setup;
    Buffer bytes = {0};
    const float numbers[] = {setup->height_map.max_height, setup->height_map.target_height,
                             GIVEN(setup, open)};
    buffer_append(&bytes, numbers, sizeof numbers);
    append_obstacles(&bytes, setup->obstacles);
    append_viewers(&bytes, source->viewers);
    append_viewers(&bytes, source->previous_viewers);
    for (size_t i = 0; i < setup->open.count; i++)
        append_name(&bytes, setup->open.items[i]);
    Digest key = digest_with(ground_key, bytes.data, bytes.size);
    buffer_free(&bytes);
    return key;
}

static bool compute(const FogSource *source, const FogContext *context, Digest ground_key, Arena *scratch,
                    Kept *kept)
{
    const Origin *origin = &source->setup.origin;
    Problem *problem = context->problem;
    SightWork work = {.shares = context->fog_count};
    FogMap map;
    if (!fog_map_from_setup(&source->setup, context->bounds, context->assets, &work, scratch, &map, problem))
        return false;
    map.terrain.views = context->recent;
    map.terrain.key = ground_key;
    return (!source->previous_viewers.count ||
            fog_map_step(&map, source->previous_viewers, &work, scratch,
                         key_place(origin, "previous_viewers", problem))) &&
           fog_map_step(&map, source->viewers, &work, scratch, key_place(origin, "viewers", problem)) &&
           take_sight(&map, &work, &kept->arena, &kept->sight, key_place(origin, "obstacles", problem));
}

bool fog_sight_find(const FogSource *source, const FogContext *context, FogSight *sight)
{
    if (source->map)
        return load_stored(source, context, sight);
    Digest ground_key;
    if (!fog_ground_key(&source->setup, context->bounds, context->assets, context->fog_count, &ground_key,
                        context->problem))
        return false;
    Digest key = sight_key(source, ground_key);
    Kept *kept = cache_find(context->recent, key);
    if (kept) {
        problem_replay_warnings(context->problem, &kept->record);
    } else {
        kept = allocated(calloc(1, sizeof *kept));
        Arena scratch = {0};
        problem_begin_record(context->problem, &kept->record, &kept->arena);
        bool is_computed = compute(source, context, ground_key, &scratch, kept);
        problem_end_record(context->problem);
        arena_free(&scratch);
        if (!is_computed) {
            release_kept(kept);
            return false;
        }
        cache_add(context->recent, key, kept, kept->arena.size, release_kept);
    }
    *sight = kept->sight;
    return true;
}

// The key only has to find fields that are likely to be close, since they are brought up to date in any case.
static Kept *find_fields(const FogSource *source, const Grid *grid, float depth, Cache *recent)
{
    const float numbers[] = {grid->width, grid->height, depth};
    Digest key = digest_with_text(digest_of(numbers, sizeof numbers), source->setup.origin.pointer);
    key = digest_with_text(key, source->map ? source->map : "");
    Kept *kept = cache_find(recent, key);
    if (kept)
        return kept;
    kept = allocated(calloc(1, sizeof *kept));
    uint8_t *texels = arena_alloc(&kept->arena, (size_t)grid->width * grid->height, CHANNELS);
    for (int i = 0; i < CHANNELS; i++)
        kept->fields[i] = (EdgeField){cells_make(grid, &kept->arena), depth, texels + i, CHANNELS};
    kept->by_walls = cells_make(grid, &kept->arena);
    kept->by_walls_texels = arena_alloc(&kept->arena, grid->width, grid->height);
    return cache_add(recent, key, kept, kept->arena.size, release_kept);
}

static const uint8_t *update_by_walls(Kept *kept, const CellSet *cells)
{
    size_t row_size = cells->stride * sizeof *cells->words;
    for (int row = 0; row < cells->height; row++) {
        if (memcmp(cells_row(&kept->by_walls, row), cells_row(cells, row), row_size) == 0)
            continue;
        memcpy(cells_row(&kept->by_walls, row), cells_row(cells, row), row_size);
        for (int column = 0; column < cells->width; column++)
            kept->by_walls_texels[(size_t)row * cells->width + column] = 255 * cells_has(cells, column, row);
    }
    return kept->by_walls_texels;
}

FogTexels fog_sight_texels(const FogSource *source, const FogSight *sight, float depth, bool with_previous,
                           Cache *recent)
{
    const FogMap *map = &sight->map;
    Kept *kept = find_fields(source, &map->grid, depth, recent);
    Arena scratch = {0};
    CellSet none = cells_make(&map->grid, &scratch);
    const CellSet *channels[CHANNELS] = {&map->current.visible, &map->current.explored,
                                         with_previous ? &map->previous.visible : &none,
                                         with_previous ? &map->previous.explored : &none};
    for (int i = 0; i < CHANNELS; i++)
        edge_field_update(&kept->fields[i], channels[i]);
    arena_free(&scratch);
    return (FogTexels){kept->fields[0].bytes,
                       sight->by_walls.words ? update_by_walls(kept, &sight->by_walls) : NULL};
}
