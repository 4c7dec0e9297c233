// Shadow maps: one atlas a frame, fitted to what the camera sees.
#pragma once

#include "render/plan/plan.h"
#include "render/queries.h"

typedef struct Shadows Shadows;

// Fits and draws the maps of every light that casts, once, and sets the plan's `shadows`.
void shadows_draw(Frame *frame);

// For shaders/surface/shadows.glsl. The lookup is an expression for the unblocked share of one light.
void shadows_append_defines(const Shadows *shadows, Buffer *defines);
void shadows_append_lookup(const Shadows *shadows, size_t light, Buffer *text);
void shadows_set_uniforms(Gpu *gpu, const Shadows *shadows);

AirShadow shadows_draw_air(Frame *frame, const Light *sun, float distance);
