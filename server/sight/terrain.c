// Each quarter of the view is swept outward, a line of cells at a time, by a fan of rays that are under half
// a cell apart. A ray keeps the steepest rise that it has crossed, and a cell asks the ray nearest to its
// centre.
#include "sight/terrain.h"

#include <math.h>
#include <stdlib.h>

// In cells, with centres at whole numbers. Axis 0 is x.
typedef struct {
    const Terrain *terrain;
    int size[2];
    double eye[2];
    double eye_level, target_level; // in the units of the terrain's levels
    Run window[2];
} Lookout;

static double level_at(const Lookout *lookout, int axis, int line, int across)
{
    size_t width = lookout->size[0];
    return lookout->terrain->levels[axis == 0 ? across * width + line : line * width + across];
}

// Between two centres the ground is straight, and beyond the last it is level.
static double level_on_line(const Lookout *lookout, int axis, int line, double across)
{
    int last = lookout->size[!axis] - 1;
    across = CLAMP(across, 0, last);
    int before = (int)across;
    double share = across - before;
    return level_at(lookout, axis, line, before) * (1 - share) +
           level_at(lookout, axis, line, MIN(before + 1, last)) * share;
}

static double level_under_eye(const Lookout *lookout)
{
    int last = lookout->size[0] - 1;
    double x = CLAMP(lookout->eye[0], 0, last), share = x - (int)x;
    return level_on_line(lookout, 0, (int)x, lookout->eye[1]) * (1 - share) +
           level_on_line(lookout, 0, MIN((int)x + 1, last), lookout->eye[1]) * share;
}

static void view_quarter(const Lookout *lookout, int axis, int sign, CellSet *clear)
{
    Run lines = lookout->window[axis], across = lookout->window[!axis];
    double eye_along = lookout->eye[axis], eye_across = lookout->eye[!axis];
    double deepest = sign > 0 ? lines.last - eye_along : eye_along - lines.first;
    int half_fan = 2 * (int)CLAMP(deepest + 1, 1, 4 * MAX(lookout->size[0], lookout->size[1]));
    double *horizons = allocated(calloc(2 * half_fan + 1, sizeof *horizons));
    for (int ray = 0; ray <= 2 * half_fan; ray++)
        horizons[ray] = -INFINITY;

    for (int i = 0; i <= lines.last - lines.first; i++) {
        int line = sign > 0 ? lines.first + i : lines.last - i;
        double depth = (line - eye_along) * sign;
        if (depth <= 0)
            continue;
        for (int cell = across.first; cell <= across.last; cell++) {
            double slope = (cell - eye_across) / depth;
            if (fabs(slope) > 1)
                continue;
            double rise = level_at(lookout, axis, line, cell) + lookout->target_level - lookout->eye_level;
            if (rise / depth < horizons[(int)((slope + 1) * half_fan + 0.5)])
                cells_put(clear, axis == 0 ? line : cell, axis == 0 ? cell : line, false);
        }
        for (int ray = 0; ray <= 2 * half_fan; ray++) {
            double crossing = eye_across + depth * (ray - half_fan) / half_fan;
            double rise = level_on_line(lookout, axis, line, crossing) - lookout->eye_level;
            horizons[ray] = MAX(horizons[ray], rise / depth);
        }
    }
    free(horizons);
}

void terrain_view(const Terrain *terrain, const Grid *grid, Point eye, double eye_height, double radius,
                  CellSet *clear)
{
    double levels_per_unit = UINT16_MAX / (double)terrain->max_height;
    Lookout lookout = {
        .terrain = terrain,
        .size = {grid->width, grid->height},
        .eye = {eye.x / grid->cell.x - 0.5, eye.y / grid->cell.y - 0.5},
        .target_level = terrain->target_height * levels_per_unit,
        .window = {cells_touching((Span){eye.x - radius, eye.x + radius}, grid->cell.x, grid->width),
                   cells_touching((Span){eye.y - radius, eye.y + radius}, grid->cell.y, grid->height)},
    };
    lookout.eye_level = level_under_eye(&lookout) + eye_height * levels_per_unit;
    for (int row = lookout.window[1].first; row <= lookout.window[1].last; row++)
        cells_add_run(clear, row, lookout.window[0], NULL);
    for (int quarter = 0; quarter < 4; quarter++)
        view_quarter(&lookout, quarter / 2, quarter % 2 ? -1 : 1, clear);
}
