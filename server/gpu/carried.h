// llvmpipe reads each number of a uniform in a fragment shader with a gather, again for every eight pixels.
// In a lit surface that is a third of the work. A flat varying costs it next to nothing, so there the vertex
// shader reads the uniforms and carries them across. Their names and locations work as before.
#pragma once

#include "gpu/gpu.h"

// Given a linked program and its two texts, rewrites the texts so that as many of the fragment shader's
// uniforms are carried as the varyings have room for. False if there is none to carry.
// It finds those that are declared at the start of a line, with no other statement on it.
bool carry_uniforms(GLuint program, Buffer *vertex, Buffer *fragment);
