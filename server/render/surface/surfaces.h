// Draws a stretch of the plan's items in colour, with their decals. None of them is a shadow catcher.
#pragma once

#include "render/surface/canvas.h"

void surfaces_draw(Frame *frame, const Tile *tile, size_t first, size_t end);

// The same pixels, sooner, for items that all have decals.
void surfaces_draw_receivers(Frame *frame, const Tile *tile, size_t first, size_t end);
