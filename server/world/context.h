// What one frame is built with.
#pragma once

#include "assets/assets.h"
#include "base/intern.h"
#include "drawing/context.h"
#include "model/mesh.h"

struct MaterialHooks;

typedef struct FrameContext {
    Assets *assets;
    Cache *cache;      // decoded assets, and the renderer's copies of them
    Cache *last_frame; // what may change with every frame: kept only for as long as each frame uses it
    Arena *arena;      // freed after the frame
    Interner *values;  // likewise
    Problem *problem;
    const DrawingContext *drawing;  // for text, SVG and inner scenes; frame_plan() sets it
    struct LateImages *late_images; // likewise; see model_images.h
    bool will_draw;                 // and not only plan
    int most_side;                  // of a picture that the renderer can hold
    bool allow_shaders;
    uint64_t effect_passes; // counts the effect chain's draws

    // Only the renderer can run a user's GLSL. This gives each vertex's new position, or reports why not.
    bool (*displace)(struct FrameContext *context, const struct MaterialHooks *hooks, const Mesh *mesh,
                     vec3s *moved);
    void *renderer;
} FrameContext;
