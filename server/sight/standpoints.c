#include "sight/standpoints.h"

#include <math.h>

#include "base/limit.h"

enum {
    STOPS_PER_RADIUS = 32, // along a trail, but at most one a cell
    STOPS_PER_VIEWER = 64, // how many of them count as one viewer toward the limit
    RING_POINTS = 64,      // tried around a point on a wall
    RING_SEALS = 16,       // that ring's radius
    CLUE_REACH = 2,        // in cells, of the earlier sight that tells a viewer's side
};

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
    double length = hypot(along.x, along.y);
    // A radius beyond the map's diagonal sees no more, so it must not thin out the stops. A leg that is
    // longer still takes the diagonal's place, which bounds the stops of one that runs far outside the map.
    double diagonal = hypot(grid->width * grid->cell.x, grid->height * grid->cell.y);
    double radius = fmin(viewer->radius, fmax(diagonal, length));
    double spacing = fmax(radius / STOPS_PER_RADIUS, MAX(grid->cell.x, grid->cell.y));
    return (Leg){from, along, ceil(length / spacing)};
}

bool standpoints_allowed(const Grid *grid, ViewerList viewers, Place place)
{
    double count = (double)viewers.count;
    for (size_t i = 0; i < viewers.count; i++) {
        for (size_t k = 0; k < viewers.items[i].trail.count; k++)
            count += fmax(ceil(trail_leg(grid, &viewers.items[i], k).stops / STOPS_PER_VIEWER), 1);
    }
    return limit_allows(LIMIT_VIEWERS, count, place);
}

static void add_way(const Grid *grid, const Viewer *viewer, Arena *arena, StandpointList *way)
{
    for (size_t i = 0; i < viewer->trail.count; i++) {
        Leg leg = trail_leg(grid, viewer, i);
        for (int64_t stop = 0; stop < (int64_t)leg.stops; stop++) {
            double share = (double)stop / leg.stops;
            Point position = {leg.from.x + leg.along.x * share, leg.from.y + leg.along.y * share};
            *LIST_PUSH(arena, way) = (Standpoint){viewer, position, .is_on_trail = true};
        }
    }
    *LIST_PUSH(arena, way) = (Standpoint){viewer, grid_point(grid, viewer->position), .is_on_trail = false};
}

// A place just beside a point on a wall, for each open space that meets there.
typedef struct {
    Point places[RING_POINTS];
    int count;
} Sides;

static Sides sides_around(Walls *walls, Point point)
{
    Point ring[RING_POINTS];
    bool is_free[RING_POINTS], joins_next[RING_POINTS];
    for (int i = 0; i < RING_POINTS; i++) {
        double angle = 2 * M_PI * i / RING_POINTS, radius = RING_SEALS * walls->seal;
        ring[i] = (Point){point.x + radius * cos(angle), point.y + radius * sin(angle)};
        is_free[i] = !walls_cover(walls, ring[i]);
    }
    for (int i = 0; i < RING_POINTS; i++) {
        int next = (i + 1) % RING_POINTS;
        joins_next[i] = is_free[i] && is_free[next] && !walls_touch(walls, ring[i], ring[next]);
    }
    Sides sides = {0};
    for (int first = 0; first < RING_POINTS; first++) {
        // A ring that nothing breaks, as around a dot, is one arc from its first point.
        int length = 0;
        while (length < RING_POINTS && joins_next[(first + length) % RING_POINTS])
            length++;
        bool starts_arc =
            length == RING_POINTS ? first == 0 : !joins_next[(first + RING_POINTS - 1) % RING_POINTS];
        Point middle = ring[(first + length / 2) % RING_POINTS];
        if (is_free[first] && starts_arc && !walls_enclose(walls, middle))
            sides.places[sides.count++] = middle;
    }
    return sides;
}

// Blocked cells part two sides only where they meet at a corner. A way from the wrong side runs into one of
// them close to that corner, so only its first steps are tried for them.
static bool is_barred(Walls *walls, Point from, Point to)
{
    Point along = {to.x - from.x, to.y - from.y};
    double length = hypot(along.x, along.y);
    for (int i = 1; walls->blocked && i <= 4 * RING_SEALS && i * walls->seal < length; i++) {
        double share = i * walls->seal / length;
        if (walls_cover(walls, (Point){from.x + along.x * share, from.y + along.y * share}))
            return true;
    }
    return walls_touch(walls, from, to);
}

// Narrows the sides to those from which the clue is in sight, if there are any.
static void keep_sides_toward(Walls *walls, Point clue, Sides *sides)
{
    int count = 0;
    for (int i = 0; i < sides->count; i++) {
        if (!is_barred(walls, sides->places[i], clue))
            sides->places[count++] = sides->places[i];
    }
    sides->count = count ? count : sides->count;
}

static bool borders_on(Walls *walls, Point place, const CellSet *cells)
{
    const Grid *grid = walls->grid;
    Point reach = {CLUE_REACH * grid->cell.x, CLUE_REACH * grid->cell.y};
    Run rows = centers_in((Span){place.y - reach.y, place.y + reach.y}, grid->cell.y, grid->height);
    Run columns = centers_in((Span){place.x - reach.x, place.x + reach.x}, grid->cell.x, grid->width);
    for (int row = rows.first; row <= rows.last; row++) {
        for (int column = columns.first; column <= columns.last; column++) {
            Point center = {(column + 0.5) * grid->cell.x, (row + 0.5) * grid->cell.y};
            if (cells_has(cells, column, row) && !cells_has(&walls->solid, column, row) &&
                !is_barred(walls, place, center))
                return true;
        }
    }
    return false;
}

static void keep_sides_seen(Walls *walls, const CellSet *seen, Sides *sides)
{
    int count = 0;
    for (int i = 0; i < sides->count; i++) {
        if (borders_on(walls, sides->places[i], seen))
            sides->places[count++] = sides->places[i];
    }
    sides->count = count;
}

// `clue` is the nearest place on the viewer's way that is off the walls, or NULL.
static bool step_off_wall(Walls *walls, const Point *clue, const CellSet *seen_before, Point *position)
{
    Sides sides = sides_around(walls, *position);
    if (sides.count > 1 && clue)
        keep_sides_toward(walls, *clue, &sides);
    if (sides.count > 1)
        keep_sides_seen(walls, seen_before, &sides);
    if (sides.count == 1)
        *position = sides.places[0];
    return sides.count == 1;
}

// Until a way has left the walls, its side is that of the first stop which does.
static const Point *first_free_stop(Walls *walls, const Standpoint *stop, const Standpoint *end,
                                    double most_operations)
{
    const Viewer *viewer = stop->viewer;
    for (; stop < end && stop->viewer == viewer && walls->operations <= most_operations; stop++) {
        if (!walls_cover(walls, stop->position))
            return &stop->position;
    }
    return NULL;
}

bool standpoints_find(Walls *walls, ViewerList viewers, const CellSet *seen_before, SightWork *work,
                      Arena *arena, StandpointList *standpoints, Place place)
{
    StandpointList ways = {0};
    for (size_t i = 0; i < viewers.count; i++)
        add_way(walls->grid, &viewers.items[i], arena, &ways);
    *standpoints = (StandpointList){ARENA_NEW(arena, Standpoint, ways.count), 0};
    const Point *clue = NULL;
    for (size_t i = 0; i < ways.count; i++) {
        Standpoint *stop = &ways.items[i];
        if (i == 0 || stop[-1].viewer != stop->viewer)
            clue = first_free_stop(walls, stop, ways.items + ways.count, sight_work_left(work));
        if (!walls_cover(walls, stop->position) || step_off_wall(walls, clue, seen_before, &stop->position)) {
            standpoints->items[standpoints->count++] = *stop;
            clue = &stop->position;
        }
        if (!sight_work_keeps_pace(work, walls->operations, i + 1, ways.count, place))
            return false;
    }
    return sight_work_spend(work, walls->operations, place);
}
