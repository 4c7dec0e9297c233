// A level for each square cell of a picture, such as how much work its pixels need.
#pragma once

#include "base/pixel_rect.h"

typedef struct {
    int side; // of a cell, in pixels: a power of two
    int columns, rows;
    uint8_t *levels;
} CellMap;

// For a picture of this many pixels. Every level is 0.
CellMap cell_map_new(int width, int height, int side, Arena *arena);

// Each cell that a rectangle of the picture touches gets at least this level.
void cell_map_raise(CellMap *map, PixelRect rect, uint8_t level);

// The pixels of `within` whose cells have this level, as rectangles that do not overlap.
PixelRectList cell_map_rects(const CellMap *map, uint8_t level, PixelRect within, Arena *arena);
