// Passes that several effects are built from.
#pragma once

#include "effects/plan.h"

// The effect's input as light or as sRGB values. fx_apply() then takes and gives the same.
const Picture *plan_input_in(EffectPlan *plan, ColorSpace space);

// A Gaussian blur of `sigma` frame pixels, clamped at the frame's edges. A wide one is drawn on a coarser
// grid, so its cost falls as it grows: read the result with tap().
const Picture *plan_gaussian(EffectPlan *plan, const Picture *picture, float sigma);

// The same for light that is added, where a coarser grid does not show.
const Picture *plan_glow(EffectPlan *plan, const Picture *picture, float sigma);

// The frame's grid, or the one of half that size to which plan_glow() would first shrink it.
PictureGrid plan_glow_grid(const EffectPlan *plan, float sigma);

// A Gaussian blur whose last pass fx_apply() does itself, with gaussian_along() of
// effects/lib/gaussian_taps.glsl. It gets fx_blurred, fx_stride and fx_kernel.
void plan_gaussian_in_apply(EffectPlan *plan, const Picture *picture, float sigma);

// On a coarser grid: the greatest r within `margin` pixels of each texel. Sizes must be multiples of the
// picture's.
const Picture *plan_greatest_near(EffectPlan *plan, const Picture *picture, int texel_size, vec2s margin);

// For pass_keep_to_tiles(): all that is within `margin` pixels of two neighbours that differ in a picture.
const Picture *plan_changes(EffectPlan *plan, const Picture *picture);
const Picture *plan_tiles_near(EffectPlan *plan, const Picture *changes, vec2s margin);

// A PICTURE_PHOTO stretched over a rectangle of the frame: sRGB-encoded and premultiplied. The result has the
// frame's pixels, but covers only those that the rectangle touches.
const Picture *plan_placed_photo(EffectPlan *plan, AssetRef asset, Box2d rectangle);

// In uv: how far from its centre four bilinear taps lie that stand for a coarse texel.
vec2s plan_quarter_texel(const EffectPlan *plan, int texel_size);

// Completes a pass in the manner of shaders/effects/lib/depth_aware.glsl: smooths its result some
// times over and hands that to fx_apply() as fx_coarse. Both get fx_depth_scale.
void plan_by_depth(EffectPlan *plan, EffectPass *pass, int rounds);
