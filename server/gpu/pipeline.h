// The fixed-function state of a draw, as a value. All zeros write every pixel as the shader gives it.
#pragma once

#include "gpu/gpu.h"

typedef enum {
    BLENDING_NONE,
    BLENDING_OVER,     // premultiplied
    BLENDING_ADD,      // light adds up, and alpha goes over
    BLENDING_MULTIPLY, // by the colour where it covers; alpha stays
    BLENDING_FILTER,   // light is multiplied by the colour, and alpha goes over
    BLENDING_PRODUCT,  // of all four channels
    BLENDING_SUM,      // of all four channels
    BLENDING_BEHIND,   // light is added as far as the target is transparent; alpha stays
} Blending;

typedef struct {
    GLenum compare; // 0: no stencil test, and no writes
    int ref, read_mask, write_mask;
    GLenum fail, depth_fail, pass;
} StencilState;

typedef struct {
    GLenum depth_compare; // 0: no depth test, and no writes
    bool keeps_depth, keeps_color;
    bool is_mirrored; // front faces wind the other way
    GLenum culled;    // GL_FRONT, GL_BACK or 0
    float offset_slope, offset_units;
    float line_width; // 0: one pixel
    Blending blending;
    StencilState stencil;
} Pipeline;

bool pipelines_are_equal(const Pipeline *a, const Pipeline *b);
void pipeline_apply(const Pipeline *pipeline);

// While this is off, draws and clears change no pixel. Binding a target sets it.
void draws_paint(bool paint);
