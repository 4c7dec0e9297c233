// With samples, llvmpipe shades all 16 pixels of each block that a triangle touches, hidden or not. Meshes of
// small triangles are so shaded five times over and more. Deferred, an item's triangles write only their
// numbers to a packed tile, and those that are left in the end are shaded as the tile is resolved.
//
// The resolve is one program, so a frame defers one set of items that can share it, plainer ones included.
// The others are drawn in colour among them, in the usual order.
#pragma once

#include "render/color/background.h"
#include "render/color/painter.h"
#include "render/color/triangle_table.h"

typedef struct {
    TableEntry *entries; // for each item of the world; NULL if none is deferred
    RecordLayout layout;
    ProgramSource resolve;
    const Uniforms *material; // the values that all of those items share
} DeferredPlan;

// It follows the scene's structure, so a moving camera compiles nothing, unless its view gives the shapes
// more triangles than can be listed. `unpacking` is the program that would resolve the tiles otherwise.
DeferredPlan deferred_plan(const Painter *painter, const ProgramSource *unpacking);

void deferred_want_programs(const DeferredPlan *plan, const Painter *painter, WantedPrograms *wanted);

// Finishes the listing, and gives `unpacking` its holdings and the program that shades them. Its uniforms are
// to be `uniforms`, which this adds to.
TriangleTable deferred_prepare(const DeferredPlan *plan, const Painter *painter,
                               const TriangleListing *listing, Unpacking *unpacking, Uniforms *uniforms);

// Draws the numbers of a range of items, all of which are deferred.
void deferred_draw(const Stage *stage, const TriangleTable *table, const Tile *tile, ItemRange range);
