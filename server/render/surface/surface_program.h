// Chooses the program that draws an item, and sets its uniforms.
#pragma once

#include "render/surface/canvas.h"

typedef enum {
    PAINT_SURFACE, // the material, lit, with its decals
    PAINT_SHADOW,  // a catcher's shadow
    PAINT_DECALS,  // the decals alone, for surfaces that have no colour of their own
} Paint;

// For the colour pass. It also sets the blending.
void surface_use_paint(Frame *frame, const Tile *tile, const Item *item, Paint paint);

typedef enum { DATA_NOTHING, DATA_CASTER, DATA_DEPTH, DATA_NORMAL, DATA_CONSTANT } DataKind;

// For the passes that write a fact about the surface. A blended one is there where its alpha is at
// least `least_alpha`. With DATA_CONSTANT, the caller sets `uniform vec4 u_constant`.
void surface_use_data(Frame *frame, const Item *item, DataKind kind, float least_alpha);

// For DATA_CASTER, of which only the texture's alpha counts. The item is pushed `push` metres away from
// `light`: a point relative to the eye, or with a w of 0, the direction toward it.
void surface_use_caster(Frame *frame, const Item *item, vec4s light, float push);
