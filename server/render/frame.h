// The renderer's way in: plan a frame of a scene, then draw any of its passes.
#pragma once

#include "gpu/target.h"
#include "render/context.h"
#include "render/view.h"
#include "scene/scene.h"

typedef struct Frame {
    RenderContext *context;
    const Scene *scene;
    View view;     // its size is the output's
    Bounds bounds; // of what the camera would frame; empty if there is nothing
    struct FramePlan *plan;
    struct EffectChain *chain;
    struct FogOfWar *fog_of_war; // NULL without that effect
} Frame;

// Loads the assets, checks the limits and compiles users' shaders: after this, drawing cannot be refused.
// NULL, with the reasons in the context's problem, on failure. The scene is left at the time it came with.
Frame *frame_plan(RenderContext *context, Scene *scene);

// The pixels are in the context's arena. After a frame's last pass, call gpu_end_frame().
void frame_draw(Frame *frame, Pass pass, Image *image);
