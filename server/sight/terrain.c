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

// The rays of one quarter, with slopes from -1 to 1.
typedef struct {
    int axis, half;
    double *horizons; // of each ray: the steepest rise so far
    double *rises;    // of each cell in the line being crossed, and of one more
} Fan;

static void hide_below_horizons(const Lookout *lookout, const Fan *fan, int line, double depth,
                                CellSet *clear)
{
    Run across = lookout->window[!fan->axis];
    double eye = lookout->eye[!fan->axis], per_depth = 1 / depth;
    int first = (int)CLAMP(ceil(eye - depth), across.first, across.last + 1);
    int last = (int)CLAMP(floor(eye + depth), across.first - 1, across.last);
    for (int cell = first; cell <= last; cell++) {
        int ray = (int)(((cell - eye) * per_depth + 1) * fan->half + 0.5);
        if (fan->rises[cell] + lookout->target_level * per_depth <
            fan->horizons[CLAMP(ray, 0, 2 * fan->half)])
            cells_put(clear, fan->axis == 0 ? line : cell, fan->axis == 0 ? cell : line, false);
    }
}

static void cross_line(const Lookout *lookout, const Fan *fan, int line, double depth, CellSet *clear)
{
    int end = lookout->size[!fan->axis] - 1;
    double eye = lookout->eye[!fan->axis], per_depth = 1 / depth;
    double first = CLAMP(eye - depth, 0, end), last = CLAMP(eye + depth, 0, end);
    for (int cell = (int)first; cell <= (int)last + 1; cell++)
        fan->rises[cell] =
            (level_at(lookout, fan->axis, line, MIN(cell, end)) - lookout->eye_level) * per_depth;
    hide_below_horizons(lookout, fan, line, depth, clear);

    double spacing = depth / fan->half;
    for (int ray = 0; ray <= 2 * fan->half; ray++) {
        double crossing = CLAMP(eye + spacing * (ray - fan->half), first, last);
        const double *pair = &fan->rises[(int)crossing];
        double rise = pair[0] + (pair[1] - pair[0]) * (crossing - (int)crossing);
        fan->horizons[ray] = MAX(fan->horizons[ray], rise);
    }
}

static void view_quarter(const Lookout *lookout, int axis, int sign, CellSet *clear)
{
    Run lines = lookout->window[axis];
    double eye_along = lookout->eye[axis];
    double deepest = sign > 0 ? lines.last - eye_along : eye_along - lines.first;
    Fan fan = {.axis = axis,
               .half = 2 * (int)CLAMP(deepest + 1, 1, 4 * MAX(lookout->size[0], lookout->size[1]))};
    size_t ray_count = 2 * fan.half + 1;
    fan.horizons = allocated(malloc((ray_count + lookout->size[!axis] + 1) * sizeof *fan.horizons));
    fan.rises = fan.horizons + ray_count;
    for (size_t ray = 0; ray < ray_count; ray++)
        fan.horizons[ray] = -INFINITY;

    for (int i = 0; i <= lines.last - lines.first; i++) {
        int line = sign > 0 ? lines.first + i : lines.last - i;
        double depth = (line - eye_along) * sign;
        if (depth > 0)
            cross_line(lookout, &fan, line, depth, clear);
    }
    free(fan.horizons);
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
