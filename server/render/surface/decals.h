// Decals are painted by the shader of the surface under them, which gives them its normal, its shadows and
// its antialiasing. Each small tile of the canvas lists the decals that may fall in it.
#pragma once

#include "render/surface/canvas.h"

typedef struct Decals Decals;

// Loads the textures, and sets the plan's `decals` and each item's `has_decals`. The canvas is planned.
bool decals_plan(Frame *frame);

// Sends the tables to the GPU, which may change the bound target.
void decals_prepare(Frame *frame);

// Whether the item is drawn with the decals' code in this tile.
bool decals_apply(const Frame *frame, const Tile *tile, const Item *item);

// The tile's pixels that the prepared decals may paint.
PixelRect decals_reach(const Decals *decals, const Tile *tile);

// For shaders/surface/decals.glsl.
void decals_append_defines(const Decals *decals, Buffer *defines);
void decals_set_uniforms(const Frame *frame);
