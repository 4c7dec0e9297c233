// Textures to draw into, from a pool, so that a warm request allocates nothing on the GPU.
#pragma once

#include "base/limit.h"
#include "base/pixel_rect.h"
#include "base/vectors.h"
#include "gpu/gpu.h"

// A target of this size first frees the idle ones, so that one large frame's do not add to the next's.
#define LARGE_TARGET_BYTES (32 * MIB)

typedef struct {
    int width, height;
    GLenum color; // a sized format such as GL_RGBA16F, or 0
    GLenum depth; // likewise
    int samples;  // above 1, the textures are GL_TEXTURE_2D_MULTISAMPLE, and may be a little larger
    int levels;   // of the colour texture; 0 means 1
} TargetShape;

typedef struct {
    TargetShape shape;
    GLuint framebuffer, color, depth;
    bool takes_paint; // else draws only have their machine code made
} Target;

// It holds whatever an earlier request left in it: write every pixel that you will read.
// It is yours until target_release() or the end of the frame.
Target *target_acquire(Gpu *gpu, TargetShape shape);
void target_release(Target *target); // NULL is fine

// Draws go to the whole of it from now on.
void target_bind(const Target *target);

// The same for several of one size, which a shader writes at locations 0, 1 and so on, with the depth
// and stencil of one of them or of another.
void target_bind_together(Gpu *gpu, Target *const *targets, size_t count, const Target *with_depth);

// Keeps draws to a part of the bound target: by moving their picture there, or by cutting off the rest.
void target_viewport(PixelRect rect);
void target_scissor(const PixelRect *rect); // NULL: all of it again

// These act on the bound target. Clearing a colour attachment of unsigned integers gives 0.
void target_clear_color(const Target *target, int location, vec4s color);
void target_clear_depth(float depth); // and the stencil to 0
void target_fill_stencil(int value, int mask);

// Sets a rectangle of it, or more, to 0 in colour, depth and stencil. The target is bound afterwards.
void target_zero(const Gpu *gpu, const Target *target, PixelRect rect);

// Copies the colour, as the mean of its samples, to the first level of another of the same size and format.
void target_copy(const Target *from, const Target *to);

// Reads rows of RGBA; `type` is GL_UNSIGNED_BYTE, GL_UNSIGNED_INT or GL_FLOAT, as the format is stored.
void target_read(const Target *target, int first_row, int rows, GLenum type, void *pixels);

// A pooled texture with data that lasts for one frame. `format` and `type` are glTexSubImage2D's.
Target *target_upload(Gpu *gpu, TargetShape shape, GLenum format, GLenum type, const void *pixels);

// Has the draws so far begin, while this thread does something else.
void targets_start_drawing(void);

// Waits for all draws. llvmpipe keeps the textures of a queued draw, even deleted ones, until it uses that
// place in its queue again. After a wait it starts from the first place, so few large ones are kept.
void targets_wait(void);

// Frees targets that are not in use, as far as a new one of this size would.
void targets_leave_room(Gpu *gpu, size_t bytes);

// Takes back all targets, and frees the longest unused of those that the frame did not need.
void targets_end_frame(Gpu *gpu);
void targets_rest(Gpu *gpu);       // frees all but the last frame's
void targets_free_large(Gpu *gpu); // frees the large ones that are not in use
void targets_free(Gpu *gpu);
