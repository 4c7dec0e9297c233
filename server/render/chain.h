// The effect stack of one frame: from the drawn scene to the finished pixels.
#pragma once

#include "render/frame.h"

typedef struct EffectChain EffectChain;

// Loads what the effects need and compiles users' shaders. It runs once the view and the objects are
// planned. NULL, with the reasons in the context's problem, on failure.
EffectChain *chain_plan(Frame *frame);

// The effects that lead the stack and that surfaces apply as they are drawn: GLSL that defines
// `vec4 leading_effects(vec4 color, Pixel pixel)`, or NULL if there are none. See common/pixel.glsl.
const char *chain_leading_source(const EffectChain *chain);
void chain_set_leading_uniforms(const EffectChain *chain);

// Whether the leading effects are all that there is.
bool chain_is_empty(const EffectChain *chain);

// Resolves `scene` (linear, premultiplied RGBA16F at the output's size, multisampled or not), applies FXAA
// if the output asks for it, and then the other effects. Releases `scene`, and returns RGBA8: sRGB with
// straight alpha.
Target *chain_run(EffectChain *chain, Target *scene);
