// Values for a program's uniforms, gathered as data. A list may hold more than a program reads, so one list
// can serve every draw of a pass. The program's own declarations give the types.
#pragma once

#include "base/vectors.h"
#include "gpu/program.h"
#include "model/material.h"

typedef struct {
    const char *name;
    const void *numbers; // floats or integers, or a texture's name
    size_t count;
    Sampler sampler;
} Uniform;

// Start one as {.arena = ...}. Names and numbers are copied. Of two with one name, the later counts.
typedef struct {
    Arena *arena;
    LIST_OF(Uniform) list;
} Uniforms;

void uniform_numbers(Uniforms *uniforms, const char *name, const float *numbers, size_t count);
void uniform_ints(Uniforms *uniforms, const char *name, const int *numbers, size_t count);
void uniform_int(Uniforms *uniforms, const char *name, int value);
void uniform_float(Uniforms *uniforms, const char *name, float value);
void uniform_vec2(Uniforms *uniforms, const char *name, vec2s value);
void uniform_vec3(Uniforms *uniforms, const char *name, vec3s value);
void uniform_vec4(Uniforms *uniforms, const char *name, vec4s value);
void uniform_mat3(Uniforms *uniforms, const char *name, const mat3s *value);
void uniform_mat4(Uniforms *uniforms, const char *name, const mat4s *value);

#define SAMPLER_NEAREST ((Sampler){WRAP_CLAMP, WRAP_CLAMP, true, true, MIPMAP_NONE})
#define SAMPLER_LINEAR ((Sampler){WRAP_CLAMP, WRAP_CLAMP, false, false, MIPMAP_NONE})
#define SAMPLER_MIPMAP ((Sampler){WRAP_CLAMP, WRAP_CLAMP, false, false, MIPMAP_LINEAR})

// Texture 0 reads as (0, 0, 0, 1). A sampler2DShadow is lit where the reference is at most the depth.
void uniform_texture(Uniforms *uniforms, const char *name, GLuint texture, Sampler sampler);

// The same for a texture that may be replaced before the draw: its name is not copied.
void uniform_texture_at(Uniforms *uniforms, const char *name, const GLuint *texture, Sampler sampler);

// Appends all of `more`, which may be NULL.
void uniforms_add(Uniforms *uniforms, const Uniforms *more);

// Makes the program current with the values of these lists, any of which may be NULL. Programs outlive a
// frame, so a uniform that no list has would keep another request's value: that is a fault for gpu_check().
void uniforms_apply(Gpu *gpu, const Program *program, const Uniforms *const *lists, size_t count);
