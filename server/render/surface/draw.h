// Draws the plan's items, in runs that share a mesh and a surface. Every pass over the scene uses this.
#pragma once

#include "render/plan/plan.h"

typedef struct ItemPass ItemPass;

struct ItemPass {
    Frame *frame;
    const View *view;
    bool is_shadow_map; // depth runs from 0 at `near`, and only closed shapes lose their back faces
    const void *data;   // for the two functions
    // 0 leaves the item out. Only items with the same answer are drawn together.
    int (*variant)(const ItemPass *pass, const Item *item);
    // Makes a program current, with its uniforms, and sets any state that draw_items() does not.
    void (*use)(const ItemPass *pass, const Item *item, int variant);
};

// Sends the frame's instances and meshes to the GPU, once.
void draw_upload(Frame *frame);

// Draws those of the items from `first` up to `end` that the view can see, into the bound target. It sets
// the depth test, culling and (but for a shadow map) polygon offset, and then returns all state to what gpu.h
// describes.
void draw_items(const ItemPass *pass, size_t first, size_t end);

// The surface's own depth and stencil writes, and its stencil test.
void draw_set_render_state(const Surface *surface);

// Makes stencil values 0..127 pass or fail as the surface asks, with `extra_bits` set in the reference.
void draw_set_stencil_test(const Surface *surface, int extra_bits);

// Bit 7 is the renderer's own.
enum { STENCIL_MARK = 0x80 };
