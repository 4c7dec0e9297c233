#include "base/cell_map.h"

#include <string.h>

enum { CELL = 16 };

static PixelRect cells_under(PixelRect rect)
{
    if (rect.width <= 0 || rect.height <= 0)
        return (PixelRect){0};
    int x = rect.x / CELL, y = rect.y / CELL;
    return (PixelRect){x, y, howmany(rect.x + rect.width, CELL) - x, howmany(rect.y + rect.height, CELL) - y};
}

static uint8_t *row_of(const CellMap *map, int y)
{
    return map->levels + (size_t)y * map->columns;
}

CellMap cell_map_new(int width, int height, Arena *arena)
{
    int columns = howmany(width, CELL), rows = howmany(height, CELL);
    return (CellMap){columns, rows, arena_alloc(arena, (size_t)columns, (size_t)rows)};
}

void cell_map_set(CellMap *map, PixelRect rect, uint8_t level)
{
    PixelRect cells = cells_under(rect);
    for (int y = cells.y; y < cells.y + cells.height; y++)
        memset(row_of(map, y) + cells.x, level, (size_t)cells.width);
}

PixelRectList cell_map_rects(const CellMap *map, uint8_t level, PixelRect within, Arena *arena)
{
    PixelRect cells = cells_under(within);
    PixelRectList rects = {0};
    int right = cells.x + cells.width, bottom = cells.y + cells.height;
    for (int top = cells.y, rows; top < bottom; top += rows) {
        const uint8_t *row = row_of(map, top);
        rows = 1;
        while (top + rows < bottom && !memcmp(row + cells.x, row_of(map, top + rows) + cells.x, cells.width))
            rows++;
        for (int left = cells.x, end; left < right; left = end + 1) {
            end = left;
            while (end < right && row[end] == level)
                end++;
            if (end > left)
                *LIST_PUSH(arena, &rects) = pixel_rect_intersection(
                    within, (PixelRect){left * CELL, top * CELL, (end - left) * CELL, rows * CELL});
        }
    }
    return rects;
}
