// Which items cast shadows, and drawing their depth.
#pragma once

#include "render/draw/items.h"

enum { MOST_FLOORS = 4 };

bool item_receives_shadow(const Item *item); // one that the camera can see

typedef struct {
    Bounds bounds; // along the given axes, of the casters' parts that can shade something in view
    float top;     // the greatest y of those casters
    const Item *idle[MOST_FLOORS]; // casters that shade nothing in view, or NULL
    bool needs_only_outlines;      // of spheres: see sphere_outline.h
} Casters;

// A floor casts like anything else, but usually onto nothing. Leaving it out lets the map fit the objects
// on it. `axes` holds three unit vectors as its rows.
Casters casters_find(const World *world, const Light *light, const mat4s *axes);

// Draws the casters that `view` sees into the bound depth target, within the current viewport. Depth runs
// from 0 at the view's near plane to 1 at its far one. `casters` may be NULL, for all of them.
void casters_draw(const Stage *stage, const View *view, const Casters *casters);
void casters_want_programs(const Stage *stage, WantedPrograms *wanted);

// For other passes that draw casters' depth, exactly where they are.
void caster_choose_plainly(const ItemPass *pass, const Item *item, int variant, ItemDraw *draw);
