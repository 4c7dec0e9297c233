// Textures that outlast a frame. Those of one frame are targets.
#pragma once

#include "base/pixel_rect.h"
#include "gpu/gpu.h"

size_t format_bytes(GLenum format); // of a texel
bool format_is_integer(GLenum format);

int texture_levels(int width, int height); // down to one texel
size_t texture_bytes(int width, int height, GLenum format, int levels);

// Its texels are undefined.
GLuint texture_create(int width, int height, GLenum format, int levels);

// A tiny one, with which draws need the same machine code as with that.
GLuint texture_stand_in(int width, int height, GLenum format, int levels);

GLuint texture_of_lattice(int side, const float *rgb); // for a sampler3D, in half floats
void texture_delete(GLuint texture);

// `format` and `type` are glTexSubImage2D's.
void texture_write(GLuint texture, int level, PixelRect rect, GLenum format, GLenum type, const void *pixels);
void texture_make_mipmaps(GLuint texture);

// Draws go to its first level from now on.
void texture_bind_as_target(Gpu *gpu, GLuint texture, int width, int height);

// Copies the whole of a level to a rectangle of its size in the bound target.
void texture_copy_level(GLuint texture, int level, PixelRect to);
