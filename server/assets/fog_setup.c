#include "assets/fog_setup.h"

#include <stdlib.h>

#include "formats/uvtt.h"
#include "sight/doors.h"
#include "sight/pictures.h"

// In the operations of sight/work.h. A cell's is mostly for its memory.
enum { CELL_COST = 50, PIXEL_COST = 10, UVTT_BYTE_COST = 4 };

typedef struct {
    Assets *assets;
    SightWork *work;
    Arena *arena;
    Problem *problem;
} Loader;

// What a setup's files give, as it is kept between requests.
typedef struct {
    Arena arena;
    FogMap map;
    StringList saved_open;
    double operations;
    WarningRecord record;
} Ground;

typedef void ImageReader(FogMap *map, const Image *image, Arena *arena);

static double cell_count(const Grid *grid)
{
    return (double)grid->width * grid->height;
}

static bool read_image(const Loader *loader, AssetRef ref, ImageReader *reader, FogMap *map)
{
    if (!ref.reference)
        return true;
    if (sight_work_left(loader->work) < 0) // an earlier image has said so
        return false;
    Arena decoded = {0};
    AssetFile file;
    Bytes bytes;
    Image image;
    bool is_read =
        assets_find(loader->assets, ref, loader->problem, &file) &&
        assets_read(loader->assets, &file, &bytes) &&
        image_decode(bytes, IMAGE_AS_STORED, &decoded, &image, file.place) &&
        sight_work_spend(loader->work,
                         PIXEL_COST * ((double)image.width * image.height + cell_count(&map->grid)),
                         file.place);
    if (is_read)
        reader(map, &image, loader->arena);
    arena_free(&decoded);
    return is_read;
}

static bool read_plan(const Loader *loader, AssetRef ref, UvttPlan *plan)
{
    AssetFile file;
    Bytes bytes;
    return assets_find(loader->assets, ref, loader->problem, &file) &&
           assets_read(loader->assets, &file, &bytes) &&
           sight_work_spend(loader->work, UVTT_BYTE_COST * (double)bytes.size, file.place) &&
           uvtt_read_plan(bytes, loader->arena, plan, file.place) &&
           limit_allows(LIMIT_SHAPE_POINTS, (double)shape2d_point_count(plan->lines), file.place);
}

bool fog_grid_allowed(const Grid *grid, SightWork *work, Place place)
{
    return work->shares == 1 || sight_work_spend(work, CELL_COST * cell_count(grid), place);
}

static bool read_ground(const Loader *loader, const FogSetup *setup, Box2d bounds, Ground *ground)
{
    UvttPlan plan = {.bounds = bounds};
    if (GIVEN(setup, uvtt) && !read_plan(loader, setup->uvtt, &plan))
        return false;
    Grid grid = grid_make(GIVEN(setup, bounds) ? (Box2d){setup->bounds.min, setup->bounds.max} : plan.bounds,
                          setup->resolution);
    if (!fog_grid_allowed(&grid, loader->work, key_place(&setup->origin, "resolution", loader->problem)))
        return false;
    FogMap *map = &ground->map;
    *map = fog_map_make(grid, loader->arena);
    map->obstacles = plan.lines;
    map->built_in_count = plan.lines.count;
    ground->saved_open = plan.open;
    bool is_read = read_image(loader, setup->obstacle_image, fog_map_read_obstacles, map);
    is_read &= read_image(loader, setup->explored_image, fog_map_read_explored, map);
    is_read &= read_image(loader, setup->height_map.image, fog_map_read_heights, map);
    return is_read;
}

static void release_ground(void *value)
{
    arena_free(&((Ground *)value)->arena);
    free(value);
}

bool fog_ground_key(const FogSetup *setup, Box2d bounds, Assets *assets, int fog_count, Digest *key,
                    Problem *problem)
{
    if (GIVEN(setup, bounds))
        bounds = (Box2d){setup->bounds.min, setup->bounds.max};
    const int numbers[] = {GIVEN(setup, bounds), setup->resolution, fog_count};
    *key = digest_with_text(digest_with(digest_of(&bounds, sizeof bounds), numbers, sizeof numbers),
                            "fog ground");
    const AssetRef refs[] = {setup->uvtt, setup->obstacle_image, setup->explored_image,
                             setup->height_map.image};
    bool is_found = true;
    for (size_t i = 0; i < COUNT_OF(refs); i++) {
        AssetFile file = {0};
        is_found &= !refs[i].reference || assets_find(assets, refs[i], problem, &file);
        *key = digest_with(*key, &file.key, sizeof file.key);
        // The warnings that are kept name the file.
        *key = digest_with_text(*key, file.place.subject ? file.place.subject : "");
    }
    return is_found;
}

static const Ground *find_ground(const FogSetup *setup, Box2d bounds, Assets *assets, SightWork *work,
                                 Arena *arena, Problem *problem)
{
    if (!GIVEN(setup, uvtt) && !GIVEN(setup, obstacle_image) && !GIVEN(setup, explored_image) &&
        !GIVEN(setup, height_map)) {
        Ground *bare = ARENA_NEW(arena, Ground, 1);
        return read_ground(&(Loader){assets, work, arena, problem}, setup, bounds, bare) ? bare : NULL;
    }
    Digest key;
    if (!fog_ground_key(setup, bounds, assets, work->shares, &key, problem))
        return NULL;
    Ground *ground = cache_find(assets_cache(assets), key);
    if (ground) {
        work->spent += ground->operations;
        problem_replay_warnings(problem, &ground->record);
        return ground;
    }
    ground = allocated(calloc(1, sizeof *ground));
    double spent_before = work->spent;
    problem_begin_record(problem, &ground->record, &ground->arena);
    bool is_read = read_ground(&(Loader){assets, work, &ground->arena, problem}, setup, bounds, ground);
    problem_end_record(problem);
    if (!is_read) {
        release_ground(ground);
        return NULL;
    }
    ground->operations = work->spent - spent_before;
    return cache_add(assets_cache(assets), key, ground, ground->arena.size, release_ground);
}

bool fog_map_from_setup(const FogSetup *setup, Box2d bounds, Assets *assets, SightWork *work, Arena *arena,
                        FogMap *map, Problem *problem)
{
    const Origin *origin = &setup->origin;
    if (!limit_allows(LIMIT_FOG_CELLS, setup->resolution, key_place(origin, "resolution", problem)))
        return false;
    const Ground *ground = find_ground(setup, bounds, assets, work, arena, problem);
    if (!ground)
        return false;
    *map = ground->map;
    map->terrain.max_height = setup->height_map.max_height;
    map->terrain.target_height = setup->height_map.target_height;
    return doors_replace_obstacles(map, setup->obstacles, arena, key_place(origin, "obstacles", problem)) &&
           doors_open(map, GIVEN(setup, open) ? setup->open : ground->saved_open, arena,
                      key_place(origin, "open", problem));
}
