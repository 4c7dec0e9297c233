// Glass shows a copy of what was drawn before it: its backdrop. Glass in front of glass needs a newer copy.
#pragma once

#include "render/surface/canvas.h"

typedef struct Refraction Refraction;

// NULL if there is no glass.
Refraction *refraction_plan(Frame *frame);

// The first item after `index` that starts a new backdrop, or SIZE_MAX.
size_t refraction_next_backdrop(const Refraction *refraction, size_t index);

// Call it before drawing from item `index` on. If a backdrop starts there and the tile is the whole canvas,
// it copies the tile. A part of the canvas uses the copies that were made last.
void refraction_reach_item(Frame *frame, const Tile *tile, size_t index);

// Sets the uniforms of the backdrop in shaders/surface/layers/glass.glsl.
void refraction_set_uniforms(const Frame *frame);

void refraction_release(Refraction *refraction);
