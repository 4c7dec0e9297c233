// The renderer's way in: plan a frame of a scene, then draw any of its passes.
#pragma once

#include "effects/plan.h"
#include "formats/image/float_image.h"
#include "gpu/gpu.h"
#include "world/world.h"

typedef struct Frame Frame;

// Builds the world, copies it to the GPU and compiles the programs, so that all that can be refused is
// refused here. NULL, with the reasons in the context's problem, on failure. Afterwards, call
// gpu_end_frame().
Frame *frame_plan(Gpu *gpu, FrameContext *context, const Scene *scene);

const World *frame_world(const Frame *frame);

// NULL for an effect that is not enabled.
const EffectPlan *frame_effect_plan(const Frame *frame, const Effect *effect);

// Each of the scene's passes can be drawn once. False, with the reason in the context's problem, if the
// driver has failed.
bool frame_draw(Frame *frame, Pass pass, Arena *arena, Image *image);

// Optional, before frame_draw() of the same pass: the device draws and sends it while the caller does other
// work.
void frame_start_drawing(Frame *frame, Pass pass);

// In place of frame_draw(): the depth pass as floats, and the annotations pass, whose JSON is appended.
bool frame_draw_metres(Frame *frame, FloatImage *depth);
bool frame_annotate(Frame *frame, Buffer *json);
