#include "sight/fog_map.h"

#include <math.h>

#include "base/limit.h"
#include "sight/sweep.h"

enum {
    STOPS_PER_RADIUS = 32, // along a trail, but at most one a cell
    STOPS_PER_VIEWER = 64, // how many of them count as one viewer toward the limit
};

// What the viewers of one step share.
typedef struct {
    const FogMap *map;
    Walls walls;
    Sweeper *sweeper;
    CellSet clear; // scratch for the terrain
} Survey;

FogMap fog_map_make(Grid grid, Arena *arena)
{
    return (FogMap){
        .grid = grid,
        .current = {cells_make(&grid, arena), cells_make(&grid, arena)},
        .previous = {cells_make(&grid, arena), cells_make(&grid, arena)},
    };
}

// A straight part of a trail, and at how many evenly spaced stops the viewer looks around on it.
typedef struct {
    Point from, along;
    double stops;
} Leg;

static Leg trail_leg(const Grid *grid, const Viewer *viewer, size_t index)
{
    const PointList *trail = &viewer->trail;
    Point from = grid_point(grid, trail->items[index]);
    Point to = grid_point(grid, index + 1 < trail->count ? trail->items[index + 1] : viewer->position);
    Point along = {to.x - from.x, to.y - from.y};
    double spacing = fmax(viewer->radius / STOPS_PER_RADIUS, MAX(grid->cell.x, grid->cell.y));
    return (Leg){from, along, ceil(hypot(along.x, along.y) / spacing)};
}

bool fog_map_allows_viewers(const FogMap *map, ViewerList viewers, Place place)
{
    double count = (double)viewers.count;
    for (size_t i = 0; i < viewers.count; i++) {
        for (size_t k = 0; k < viewers.items[i].trail.count; k++)
            count += fmax(ceil(trail_leg(&map->grid, &viewers.items[i], k).stops / STOPS_PER_VIEWER), 1);
    }
    return limit_allows(LIMIT_VIEWERS, count, place);
}

static void look(Survey *survey, const Viewer *viewer, Point position, Sighting *sighting)
{
    Eye eye = {
        .position = position,
        .radius = viewer->radius,
        .direction = {viewer->direction.x, viewer->direction.y},
        .half_angle = GIVEN(viewer, direction) ? viewer->angle / 360.0 * M_PI : M_PI,
    };
    if (eye.radius <= 0 || eye.half_angle <= 0)
        return;
    const FogMap *map = survey->map;
    if (map->terrain.levels) {
        terrain_view(&map->terrain, &map->grid, position, viewer->eye_height, eye.radius, &survey->clear);
        eye.clear = &survey->clear;
    }
    sweep(survey->sweeper, &eye, sighting);
}

static void look_along_trail(Survey *survey, const Viewer *viewer, Sighting *sighting)
{
    for (size_t i = 0; i < viewer->trail.count; i++) {
        Leg leg = trail_leg(&survey->map->grid, viewer, i);
        for (int64_t stop = 0; stop < (int64_t)leg.stops; stop++) {
            double share = (double)stop / leg.stops;
            Point position = {leg.from.x + leg.along.x * share, leg.from.y + leg.along.y * share};
            look(survey, viewer, position, sighting);
        }
    }
}

// Word `i` of a row, with each cell's two neighbours in the row added.
static uint64_t widened_word(const CellSet *cells, int row, int i)
{
    const uint64_t *words = cells_row(cells, row);
    uint64_t before = i > 0 ? words[i - 1] >> 63 : 0, after = i + 1 < cells->stride ? words[i + 1] << 63 : 0;
    return words[i] | words[i] << 1 | words[i] >> 1 | before | after;
}

// Adds the open ground that was seen, and the obstacles' cells that border on it.
static void add_sighting(CellSet *cells, Sighting *sighting, const CellSet *solid)
{
    CellSet *seen = &sighting->seen;
    for (size_t i = 0; i < cells_word_count(seen); i++)
        seen->words[i] &= ~solid->words[i];
    cells_add_all(cells, seen);
    for (int row = 0; row < seen->height; row++) {
        for (int i = 0; i < seen->stride; i++) {
            uint64_t faces = cells_row(solid, row)[i] & cells_row(&sighting->in_range, row)[i];
            for (int near = MAX(row - 1, 0); faces && near <= MIN(row + 1, seen->height - 1); near++)
                cells_row(cells, row)[i] |= faces & widened_word(seen, near, i);
        }
    }
}

void fog_map_step(FogMap *map, ViewerList viewers, Arena *arena)
{
    const Grid *grid = &map->grid;
    map->previous = map->current;
    map->current = (FogState){cells_make(grid, arena), cells_copy(&map->previous.explored, arena)};

    Arena scratch = {0};
    Survey survey = {map, walls_make(grid, map->obstacles, &scratch), NULL, cells_make(grid, &scratch)};
    const CellSet *blocked = map->blocked.words ? &map->blocked : NULL;
    if (blocked)
        cells_add_all(&survey.walls.solid, blocked);
    survey.sweeper = sweeper_make(&survey.walls, blocked, &scratch);

    Sighting sighting = {cells_make(grid, &scratch), cells_make(grid, &scratch)};
    for (size_t i = 0; i < viewers.count; i++)
        look(&survey, &viewers.items[i], grid_point(grid, viewers.items[i].position), &sighting);
    add_sighting(&map->current.visible, &sighting, &survey.walls.solid);
    for (size_t i = 0; i < viewers.count; i++)
        look_along_trail(&survey, &viewers.items[i], &sighting);
    add_sighting(&map->current.explored, &sighting, &survey.walls.solid);
    arena_free(&scratch);
}

CellState fog_state_at(const FogState *state, const Grid *grid, vec2s world)
{
    int column, row;
    if (!grid_locate(grid, grid_point(grid, world), &column, &row))
        return CELL_UNEXPLORED;
    return cells_has(&state->visible, column, row)    ? CELL_VISIBLE
           : cells_has(&state->explored, column, row) ? CELL_EXPLORED
                                                      : CELL_UNEXPLORED;
}
