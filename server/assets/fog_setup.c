#include "assets/fog_setup.h"

#include "sight/pictures.h"

typedef void ImageReader(FogMap *map, const Image *image, Arena *arena);

static bool read_image(AssetRef ref, ImageReader *reader, Assets *assets, Arena *arena, FogMap *map,
                       Problem *problem)
{
    if (!ref.reference)
        return true;
    Arena decoded = {0};
    AssetFile file;
    Bytes bytes;
    Image image;
    bool is_read = assets_find(assets, ref, problem, &file) && assets_read(assets, &file, &bytes) &&
                   image_decode(bytes, IMAGE_AS_STORED, &decoded, &image, file.place);
    if (is_read)
        reader(map, &image, arena);
    arena_free(&decoded);
    return is_read;
}

bool fog_obstacles_allowed(const Origin *origin, Shape2dList obstacles, Problem *problem)
{
    return limit_allows(LIMIT_SHAPE_POINTS, (double)shape2d_point_count(obstacles),
                        key_place(origin, "obstacles", problem));
}

bool fog_map_from_setup(const FogSetup *setup, Box2d bounds, Assets *assets, Arena *arena, FogMap *map,
                        Problem *problem)
{
    if (!limit_allows(LIMIT_FOG_CELLS, setup->resolution, key_place(&setup->origin, "resolution", problem)) ||
        !fog_obstacles_allowed(&setup->origin, setup->obstacles, problem))
        return false;
    *map = fog_map_make(grid_make(bounds, setup->resolution), arena);
    map->obstacles = setup->obstacles;
    map->terrain.max_height = setup->height_map.max_height;
    map->terrain.target_height = setup->height_map.target_height;

    bool is_read = read_image(setup->obstacle_image, fog_map_read_obstacles, assets, arena, map, problem);
    is_read &= read_image(setup->explored_image, fog_map_read_explored, assets, arena, map, problem);
    is_read &= read_image(setup->height_map.image, fog_map_read_heights, assets, arena, map, problem);
    return is_read;
}
