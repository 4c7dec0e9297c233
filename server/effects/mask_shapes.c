// Draws a mask's shapes from their distance to each pixel. Only pixels near an edge pay for a distance.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/pixel_rect.h"
#include "effects/mask.h"

typedef struct {
    uint8_t *cover;
    int width, height;
    float reach; // half the width of the edge
} Canvas;

// Pixels from `first` up to, but without, `end`.
typedef struct {
    int first, end;
} Span;

// The pixels, of `count`, whose centres are in low..high.
static Span span_of(float low, float high, int count)
{
    return (Span){(int)CLAMP(ceilf(low - 0.5f), 0, count), (int)CLAMP(floorf(high + 0.5f), 0, count)};
}

// The pixels of the canvas that are within its reach of a shape's box.
static PixelRect window_around(const Canvas *canvas, const Shape2d *shape)
{
    Box2d box = shape2d_bounds(shape);
    Span rows = span_of(box.min.y - canvas->reach, box.max.y + canvas->reach, canvas->height);
    Span columns = span_of(box.min.x - canvas->reach, box.max.x + canvas->reach, canvas->width);
    return (PixelRect){columns.first, rows.first, MAX(columns.end - columns.first, 0),
                       MAX(rows.end - rows.first, 0)};
}

static uint8_t cover_at(const Canvas *canvas, float distance)
{
    float share = CLAMP(0.5f - distance / (2 * canvas->reach), 0, 1);
    // A straight ramp is the right antialiasing, but a wide one shows its two ends as bands.
    if (canvas->reach > 1)
        share *= share * (3 - 2 * share);
    return (uint8_t)(share * 255 + 0.5f);
}

// A distance changes by at most 1 a pixel, so one far from the edge settles a whole run of them.
static void draw_by_distance(const Canvas *canvas, const Shape2d *shape)
{
    PixelRect window = window_around(canvas, shape);
    int right = window.x + window.width;
    for (int y = window.y; y < window.y + window.height; y++) {
        uint8_t *row = canvas->cover + (size_t)y * canvas->width;
        for (int x = window.x, run; x < right; x += run) {
            float distance = shape2d_distance(shape, (vec2s){{x + 0.5f, y + 0.5f}});
            run = (int)CLAMP(fabsf(distance) - canvas->reach, 1, right - x);
            if (distance <= -canvas->reach)
                memset(row + x, 255, run);
            else if (distance < canvas->reach)
                row[x] = MAX(row[x], cover_at(canvas, distance));
        }
    }
}

static void draw_segment(const Canvas *canvas, vec2s from, vec2s to, float width)
{
    Shape2d segment = {.type = SHAPE2D_LINE, .points = {(vec2s[]){from, to}, 2}, .width = width};
    draw_by_distance(canvas, &segment);
}

// Marks the first pixel to the right of where the edge crosses each row.
static void mark_crossings(const Canvas *crossings, vec2s from, vec2s to)
{
    int first = (int)CLAMP(ceilf(MIN(from.y, to.y) - 0.5f), 0, crossings->height);
    int end = (int)CLAMP(ceilf(MAX(from.y, to.y) - 0.5f), 0, crossings->height);
    for (int y = first; y < end; y++) {
        double x = ceil(from.x + (y + 0.5 - from.y) / (to.y - from.y) * (to.x - from.x) - 0.5);
        if (x < crossings->width)
            crossings->cover[(size_t)y * crossings->width + (size_t)MAX(x, 0)] ^= 1;
    }
}

// The outline, drawn as a line of no width, gives each pixel's nearness to the edge: 0 to a half. Inside,
// the cover is what that leaves. Both are drawn in the polygon's own box.
static void draw_polygon(const Canvas *canvas, const Shape2d *polygon)
{
    PixelRect window = window_around(canvas, polygon);
    Canvas outline = {NULL, window.width, window.height, canvas->reach};
    if (outline.width == 0 || outline.height == 0)
        return;
    size_t area = (size_t)outline.width * outline.height;
    outline.cover = allocated(calloc(2, area));
    Canvas crossings = {outline.cover + area, outline.width, outline.height, 0};

    PointList points = polygon->points;
    for (size_t i = 0; i < points.count; i++) {
        vec2s a = points.items[i], b = points.items[(i + 1) % points.count];
        vec2s from = {{a.x - window.x, a.y - window.y}}, to = {{b.x - window.x, b.y - window.y}};
        draw_segment(&outline, from, to, 0);
        mark_crossings(&crossings, from, to);
    }
    for (int y = 0; y < outline.height; y++) {
        uint8_t *row = canvas->cover + (size_t)(window.y + y) * canvas->width + window.x;
        bool is_inside = false;
        for (size_t x = 0, i = (size_t)y * outline.width; x < (size_t)outline.width; x++, i++) {
            is_inside ^= crossings.cover[i];
            row[x] = MAX(row[x], is_inside ? 255 - outline.cover[i] : outline.cover[i]);
        }
    }
    free(outline.cover);
}

void mask_draw_shapes(Shape2dList shapes, float feather, int width, int height, uint8_t *cover)
{
    Canvas canvas = {cover, width, height, MAX(feather, 1) / 2};
    for (const Shape2d *shape = shapes.items; shape < shapes.items + shapes.count; shape++) {
        Box2d box = shape2d_bounds(shape);
        if (box.min.x >= box.max.x || box.min.y >= box.max.y ||
            (shape->type == SHAPE2D_LINE && shape->width == 0))
            continue; // it has no area
        if (shape->type == SHAPE2D_POLYGON)
            draw_polygon(&canvas, shape);
        else if (shape->type == SHAPE2D_LINE)
            for (size_t i = 1; i < shape->points.count; i++)
                draw_segment(&canvas, shape->points.items[i - 1], shape->points.items[i], shape->width);
        else
            draw_by_distance(&canvas, shape);
    }
}

// Every pixel of the soft edge takes a distance, and so do a few more on either side of it.
static double work_by_distance(const Canvas *canvas, const Shape2d *shape)
{
    enum { SAMPLES_PER_DISTANCE = 6, BESIDE_EDGE = 8, FILLED_PER_SAMPLE = 30 };
    PixelRect window = window_around(canvas, shape);
    double area = pixel_rect_area(window);
    double edge = 2.0 * (window.width + window.height) * (2 * canvas->reach + BESIDE_EDGE);
    return MIN(area, edge) * SAMPLES_PER_DISTANCE + area / FILLED_PER_SAMPLE;
}

double mask_shapes_work(Shape2dList shapes, float feather, int width, int height)
{
    Canvas canvas = {NULL, width, height, MAX(feather, 1) / 2};
    double work = (double)width * height;
    for (const Shape2d *shape = shapes.items; shape < shapes.items + shapes.count; shape++) {
        PointList points = shape->points;
        bool is_polygon = shape->type == SHAPE2D_POLYGON;
        if (!is_polygon && shape->type != SHAPE2D_LINE)
            work += work_by_distance(&canvas, shape);
        for (size_t i = !is_polygon; i < points.count; i++) {
            vec2s ends[] = {points.items[i ? i - 1 : points.count - 1], points.items[i]};
            work += work_by_distance(
                &canvas, &(Shape2d){.type = SHAPE2D_LINE, .points = {ends, 2}, .width = shape->width});
        }
        work += is_polygon ? pixel_rect_area(window_around(&canvas, shape)) : 0;
    }
    return work;
}
