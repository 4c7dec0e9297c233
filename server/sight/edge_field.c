#include "sight/edge_field.h"

#include <math.h>
#include <string.h>

// A binomial filter that is wide enough to level a staircase of cells.
static const float blur_weights[] = {70 / 256.0f, 56 / 256.0f, 28 / 256.0f, 8 / 256.0f, 1 / 256.0f};
enum { BLUR_RADIUS = COUNT_OF(blur_weights) - 1 };

typedef struct {
    int width, height;
    float *values;
} Plane;

static float *plane_row(const Plane *plane, int row)
{
    return &plane->values[(size_t)CLAMP(row, 0, plane->height - 1) * plane->width];
}

// For each cell, how far it is along its column to one of the other kind, up to `cap`.
static void measure_columns(const CellSet *cells, float cap, Plane *plane)
{
    for (int x = 0; x < plane->width; x++)
        plane->values[x] = cap;
    for (int y = 1; y < plane->height; y++) {
        float *row = plane_row(plane, y), *above = plane_row(plane, y - 1);
        for (int x = 0; x < plane->width; x++)
            row[x] = cells_has(cells, x, y) != cells_has(cells, x, y - 1) ? 1 : MIN(above[x] + 1, cap);
    }
    for (int y = plane->height - 2; y >= 0; y--) {
        float *row = plane_row(plane, y), *below = plane_row(plane, y + 1);
        for (int x = 0; x < plane->width; x++)
            row[x] = cells_has(cells, x, y) != cells_has(cells, x, y + 1) ? 1 : MIN(below[x] + 1, row[x]);
    }
}

// The squared distance to the other kind by way of one column, and from where on that way is the shortest.
typedef struct {
    double column, floor, start;
} Parabola;

// Felzenszwalb and Huttenlocher's lower envelope. Returns its new length.
static int envelope_add(Parabola *envelope, int count, int column, double distance)
{
    Parabola next = {column, distance * distance, -INFINITY};
    for (; count > 0; count--) {
        const Parabola *last = &envelope[count - 1];
        next.start = ((next.floor - last->floor) / (column - last->column) + column + last->column) / 2;
        if (next.start > last->start)
            break;
    }
    envelope[count] = next;
    return count + 1;
}

// Turns the distances along columns, in a run of cells of one kind, into signed distances to the outline.
static void measure_run(float *row, int width, Run run, float sign, float cap, Parabola *envelope)
{
    int count = run.first > 0 ? envelope_add(envelope, 0, run.first - 1, 0) : 0;
    for (int x = run.first; x <= run.last; x++) {
        if (row[x] < cap)
            count = envelope_add(envelope, count, x, row[x]);
    }
    if (run.last < width - 1)
        count = envelope_add(envelope, count, run.last + 1, 0);

    for (int x = run.first, i = 0; x <= run.last; x++) {
        while (i + 1 < count && envelope[i + 1].start <= x)
            i++;
        double offset = count ? x - envelope[i].column : cap;
        float squared = (float)(offset * offset + (count ? envelope[i].floor : 0));
        row[x] = sign * ((squared < cap * cap ? sqrtf(squared) : cap) - 0.5f);
    }
}

static void measure(const CellSet *cells, float cap, Plane *plane, Arena *arena)
{
    measure_columns(cells, cap, plane);
    Parabola *envelope = ARENA_NEW(arena, Parabola, plane->width + 2);
    for (int y = 0; y < plane->height; y++) {
        for (int x = 0, end; x < plane->width; x = end) {
            bool inside = cells_has(cells, x, y);
            end = cells_find(cells, y, x, plane->width - 1, !inside);
            measure_run(plane_row(plane, y), plane->width, (Run){x, end - 1}, inside ? 1 : -1, cap, envelope);
        }
    }
}

static void blur(const Plane *plane, Plane *blurred, Arena *arena)
{
    int width = plane->width;
    float *line = ARENA_NEW(arena, float, width + 2 * BLUR_RADIUS) + BLUR_RADIUS;
    for (int y = 0; y < plane->height; y++) {
        memset(line, 0, width * sizeof *line);
        for (int i = -BLUR_RADIUS; i <= BLUR_RADIUS; i++) {
            const float *source = plane_row(plane, y + i), weight = blur_weights[MAX(i, -i)];
            for (int x = 0; x < width; x++)
                line[x] += weight * source[x];
        }
        for (int i = 1; i <= BLUR_RADIUS; i++) {
            line[-i] = line[0];
            line[width - 1 + i] = line[width - 1];
        }
        float *row = plane_row(blurred, y);
        for (int x = 0; x < width; x++) {
            float sum = blur_weights[0] * line[x];
            for (int i = 1; i <= BLUR_RADIUS; i++)
                sum += blur_weights[i] * (line[x - i] + line[x + i]);
            row[x] = sum;
        }
    }
}

// Blurring levels stair-steps, but would also erase a narrow passage. A blurred distance keeps its slope of 1
// only beside a clean edge, so the slope says how far to trust it.
static float smoothed_distance(const Plane *exact, const Plane *blurred, int x, int y)
{
    const float *row = plane_row(blurred, y);
    float distance = plane_row(exact, y)[x];
    int left = MAX(x - 1, 0), right = MIN(x + 1, exact->width - 1);
    float slope_x = (row[right] - row[left]) / 2;
    float slope_y = (plane_row(blurred, y + 1)[x] - plane_row(blurred, y - 1)[x]) / 2;
    float trust = (slope_x * slope_x + slope_y * slope_y - 0.25f) / 0.4f;
    return distance + (row[x] - distance) * CLAMP(trust, 0, 1);
}

void edge_field_write(const CellSet *cells, float depth, uint8_t *bytes, size_t step)
{
    Arena arena = {0};
    size_t count = (size_t)cells->width * cells->height;
    Plane exact = {cells->width, cells->height, ARENA_NEW(&arena, float, count)};
    Plane blurred = {cells->width, cells->height, ARENA_NEW(&arena, float, count)};
    measure(cells, depth + BLUR_RADIUS + 2, &exact, &arena);
    blur(&exact, &blurred, &arena);

    float levels_per_cell = (255 - EDGE_FIELD_ZERO) / depth;
    for (int y = 0; y < cells->height; y++) {
        for (int x = 0; x < cells->width; x++, bytes += step) {
            float level =
                EDGE_FIELD_ZERO + 0.5f + smoothed_distance(&exact, &blurred, x, y) * levels_per_cell;
            *bytes = (uint8_t)(cells_has(cells, x, y) ? CLAMP(level, EDGE_FIELD_ZERO + 1, 255)
                                                      : CLAMP(level, 0, EDGE_FIELD_ZERO - 1));
        }
    }
    arena_free(&arena);
}
