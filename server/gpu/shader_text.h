// Puts a program's two texts together from the embedded files.
#pragma once

#include "gpu/program.h"

// Uniforms that the fragment shader gets from the vertex shader, as flat varyings. llvmpipe reads each number
// of a uniform with a gather, again for every eight pixels, which is a third of the work of a lit surface. A
// flat varying costs it next to nothing. Files declare these as any other uniform, and they are set in the
// same way.
//
// Each number is a varying of its own, so that the linker packs them tightly and drops those that are not
// read.
typedef struct {
    LIST_OF(const ProgramInput *) inputs;
    int numbers; // of theirs, from the first. Any further ones are read as uniforms.
} ForwardedUniforms;

void shader_text_vertex(const ProgramSource *source, ForwardedUniforms forwarded, Buffer *text);
void shader_text_fragment(const Gpu *gpu, const ProgramSource *source, ForwardedUniforms forwarded,
                          Buffer *text);
