// Textures to draw into, from a pool, so that a warm request allocates nothing on the GPU.
#pragma once

#include "gpu/gpu.h"

typedef struct {
    int width, height;
    GLenum color; // a sized format such as GL_RGBA16F, or 0
    GLenum depth; // likewise
    int samples;  // above 1, the textures are GL_TEXTURE_2D_MULTISAMPLE, and may be a little wider
    int levels;   // of the colour texture; 0 means 1
} TargetShape;

typedef struct {
    TargetShape shape;
    GLuint framebuffer, color, depth;
} Target;

// It holds whatever an earlier request left in it: write every pixel that you will read.
// It is yours until target_release() or the end of the frame.
Target *target_acquire(Gpu *gpu, TargetShape shape);
void target_release(Target *target); // NULL is fine

// Draws go to the whole of it from now on.
void target_bind(const Target *target);

// A pooled texture with data that lasts for one frame. `format` and `type` are glTexSubImage2D's.
Target *target_upload(Gpu *gpu, TargetShape shape, GLenum format, GLenum type, const void *pixels);

// Takes back all targets, and frees the longest unused of those that the frame did not need.
void targets_end_frame(Gpu *gpu);
void targets_rest(Gpu *gpu); // frees all but the last frame's, and a few small ones
void targets_free(Gpu *gpu);

size_t format_bytes(GLenum format); // of a texel
