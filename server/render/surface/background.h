// What is behind everything: a colour, a photo or the environment.
#pragma once

#include "render/surface/canvas.h"

typedef struct Background Background;

typedef struct {
    vec2s min, size;
} ScreenRect;

// Where a picture of `size` lies in a frame.
ScreenRect fit_rect(vec2s size, vec2s frame, Fit fit);

// NULL, with the reason in the context's problem, on failure.
Background *background_load(RenderContext *context, const Scene *scene);

vec2s background_image_size(const Background *background); // 0, 0 without an image
bool background_is_opaque(const Frame *frame);
bool background_is_nothing(const Frame *frame); // wholly transparent

// Makes what drawing needs, which may change the bound target.
void background_prepare(Frame *frame);

// Makes surface/background.frag current, with its uniforms. `to_canvas` is as in a Tile.
void background_use(Frame *frame, vec4s to_canvas, const char *more_defines);

// Fills the bound target, which is this tile of the output.
void background_draw(Frame *frame, const Tile *tile);
