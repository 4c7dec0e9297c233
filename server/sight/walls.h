// Obstacles as exact geometry. Every outline is made of walls: segments with a thickness and round ends.
#pragma once

#include "sight/grid.h"

typedef struct {
    Point from, to; // `from` has the lower y
    Point side;     // from the segment to its flank: square to it, and `radius` long
    double radius;
    double lean; // x for each unit of y; 0 if the segment is level
} Wall;

typedef struct {
    const Grid *grid;
    LIST_OF(Wall) list;
    // Every wall is this much thicker than it was drawn, which closes the cracks that rounding leaves
    // where two of them meet.
    double seal;
    CellSet solid; // the cells whose centres are inside an obstacle

    // Square bins of cells, each with the walls that reach into it. The outer bins go on for ever.
    double bin_size;
    int bin_columns, bin_rows;
    uint32_t *bin_starts; // into `bin_walls`, row by row, and then the end
    uint32_t *bin_walls;
} Walls;

Walls walls_make(const Grid *grid, Shape2dList obstacles, Arena *arena);

// The bins, of `count` along an axis, that the span touches.
Run walls_bins(const Walls *walls, Span span, int count);

// Whether a wall touches the straight way between two points, which may be the same.
bool walls_touch(const Walls *walls, Point from, Point to);

// Where the wall crosses the line at this y.
Span wall_chord(const Wall *wall, double y);
