// Draws the world's items, in runs that share a mesh and a material. Every pass over the scene uses this.
#pragma once

#include "gpu/pipeline.h"
#include "render/draw/surface_programs.h"

// How a pass draws an item. It starts with the item's own depth, stencil and culling, and with no blending.
typedef struct {
    PassShader shader;
    bool needs_whole_material; // and not only its outline
    double program_cost;       // 0: SMALL_PROGRAM_COST
    Pipeline pipeline;
    Uniforms uniforms; // of this draw alone
} ItemDraw;

typedef struct ItemPass ItemPass;

struct ItemPass {
    const Stage *stage;
    const View *view;
    const Uniforms *uniforms[3]; // for all of its draws; any may be NULL
    bool is_multisampled;
    bool is_shadow_map; // depth runs from 0 at `near`, and only solid shapes lose their back faces
    const void *data;   // for the functions
    // 0 leaves the item out. Only items with the same answer are drawn together. NULL answers 1 for all.
    int (*variant)(const ItemPass *pass, const Item *item);
    void (*choose)(const ItemPass *pass, const Item *item, int variant, ItemDraw *draw);
    // Fewer triangles of an item's vertices that serve this pass as well as its own, or none. It may be NULL.
    IndexList (*shortcut)(const ItemPass *pass, const Item *item, Arena *arena);
};

// Items by their index, from `first` up to `end`.
typedef struct {
    size_t first, end;
} ItemRange;

ItemRange all_items(const Stage *stage);

// Draws those that the view can see into the bound target.
void items_draw(const ItemPass *pass, ItemRange range);

// Notes the programs that drawing them from any view would take.
void items_want_programs(const ItemPass *pass, ItemRange range, WantedPrograms *wanted);

// The item's own depth, stencil and culling.
Pipeline item_pipeline(const Item *item, bool is_shadow_map);

// Then that pipeline is not enough, and only items_draw() can draw it.
bool item_increments_stencil(const Item *item);

// Clipping a large floor in floats misses the viewport's edge by some pixels. This moves that edge outward,
// and returns the view that fills the new viewport.
View start_guard_band(const Stage *stage, View view);

// For u_viewer of shaders/surface/point.glsl. A mirror's view is not at the eye.
vec4s viewer_of(const View *view, const View *eye);

// Makes a draw change only depth and stencil.
void item_draw_no_color(ItemDraw *draw);

// Stencil values are 0..127. Bit 7 is the renderer's own.
enum { STENCIL_OWN_BIT = 0x80 };
