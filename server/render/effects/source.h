// The GLSL of effects' passes, put together so that any of them can share a shader.
#pragma once

#include "effects/plan.h"

// What a pass's `fx_` is replaced with.
typedef struct {
    char text[24];
} Prefix;

Prefix prefix_of_effect(size_t slot);
Prefix prefix_of_mask(size_t slot);

// Appends the pass's switches, the declarations of the effect's keys, and its file.
void source_append_pass(Buffer *glsl, const EffectPlan *plan, const EffectPass *pass, const char *prefix);

// Appends the effects with their masks, and `vec4 FUNCTION(vec4 color, Pixel pixel)`, which applies them in
// order to premultiplied colour: linear, or if `is_encoded`, sRGB. It returns that linear or, with
// `to_output`, as sRGB with straight alpha.
void source_append_effects(Buffer *glsl, const char *function, EffectPlan *const *plans, size_t count,
                           bool is_encoded, bool to_output);
