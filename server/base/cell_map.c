#include "base/cell_map.h"

#include <string.h>

static PixelRect cells_under(const CellMap *map, PixelRect rect)
{
    if (rect.width <= 0 || rect.height <= 0)
        return (PixelRect){0};
    int shift = __builtin_ctz((unsigned)map->side), x = rect.x >> shift, y = rect.y >> shift;
    return (PixelRect){x, y, ((rect.x + rect.width - 1) >> shift) + 1 - x,
                       ((rect.y + rect.height - 1) >> shift) + 1 - y};
}

static uint8_t *row_of(const CellMap *map, int y)
{
    return map->levels + (size_t)y * map->columns;
}

CellMap cell_map_new(int width, int height, int side, Arena *arena)
{
    int columns = howmany(width, side), rows = howmany(height, side);
    return (CellMap){side, columns, rows, arena_alloc(arena, (size_t)columns, (size_t)rows)};
}

void cell_map_raise(CellMap *map, PixelRect rect, uint8_t level)
{
    PixelRect cells = cells_under(map, rect);
    for (int y = cells.y; y < cells.y + cells.height; y++) {
        uint8_t *row = row_of(map, y) + cells.x;
        for (int x = 0; x < cells.width; x++)
            row[x] = MAX(row[x], level);
    }
}

PixelRectList cell_map_rects(const CellMap *map, uint8_t level, PixelRect within, Arena *arena)
{
    PixelRect cells = cells_under(map, within);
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
                *LIST_PUSH(arena, &rects) =
                    pixel_rect_intersection(within, (PixelRect){left * map->side, top * map->side,
                                                                (end - left) * map->side, rows * map->side});
        }
    }
    return rects;
}
