// The effect stack of one frame: from the drawn scene to the finished pixels.
#pragma once

#include "effects/plan.h"
#include "gpu/target.h"
#include "render/draw/surface_effects.h"
#include "render/draw/surface_programs.h"
#include "render/effects/ambient.h"

typedef struct EffectChain EffectChain;

// Loads what the effects need and compiles users' shaders. NULL, with the reasons in the context's problem,
// on failure.
const EffectChain *chain_plan(const Stage *stage);

// NULL for an effect that is not enabled.
const EffectPlan *chain_plan_of(const EffectChain *chain, const Effect *effect);

// What surfaces do for the stack as they are drawn.
const SurfaceEffects *chain_surface_effects(const EffectChain *chain);

// What is drawn for them beforehand, or NULL.
const AmbientEffects *chain_ambient_effects(const EffectChain *chain);

// Whether that is all that there is to do.
bool chain_is_empty(const EffectChain *chain);

// There is nothing but a photo, so chain_run() takes that as it is stored, and no `scene`. Effects that mix
// sRGB values are spared the way to light and back.
bool chain_starts_from_photo(const EffectChain *chain);

// Whether chain_run() needs PICTURE_DEPTH, or PICTURE_NORMALS.
bool chain_reads(const EffectChain *chain, PictureKind kind);

// Those that draw the items again, for masks and outlines.
void chain_want_programs(const EffectChain *chain, WantedPrograms *wanted);

// Resolves `scene` (linear, premultiplied RGBA16F at the output's size, multisampled or not), applies FXAA
// if the output asks for it, and then the other effects. Releases `scene`, and returns RGBA8: sRGB with
// straight alpha.
Target *chain_run(const EffectChain *chain, Target *scene, const Target *depth, const Target *normals);
