// A set of cells as a field of distances to its outline, from which a shader draws a smooth edge at any
// scale.
#pragma once

#include "sight/grid.h"

// The byte that stands for the outline itself.
enum { EDGE_FIELD_ZERO = 64 };

// Writes a byte for each cell, `step` bytes apart. It is above EDGE_FIELD_ZERO in exactly the cells of the
// set, and reaches 255 at `depth` cells inside the outline. The grid's own border is not part of the outline.
void edge_field_write(const CellSet *cells, float depth, uint8_t *bytes, size_t step);
