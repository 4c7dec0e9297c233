// The world's pictures as textures, and textures that are made from them.
#pragma once

#include "gpu/uniforms.h"
#include "world/bitmaps.h"

// Colours are sampled as linear light, but a photo's as they are stored.
GLuint texture_of_bitmap(const Bitmap *bitmap);

// A late image has a stand-in for a texture until its texels are taken. The uniform follows that change.
void uniform_bitmap(Uniforms *uniforms, const char *name, const Bitmap *bitmap, Sampler sampler);
void texture_take_texels(const Bitmap *bitmap);

// The texture that is kept under a key, or 0.
GLuint kept_texture_find(FrameContext *context, Digest key);

// A new one, with undefined texels.
GLuint kept_texture_add(FrameContext *context, Digest key, int width, int height, GLenum format, int levels);

// R8 with mipmaps: the share of a cut-out's texels whose alpha reaches `cutoff`. The mipmaps of the alpha
// itself cannot say that: a thin line's falls below the cutoff. It changes the bound target.
GLuint texture_of_cutout_share(Gpu *gpu, FrameContext *context, const Bitmap *bitmap, float cutoff);
