// The tables of .cube files as textures, read once and then kept.
#pragma once

#include "render/context.h"

typedef struct {
    GLuint name;
    int size; // 0 if the file has no such table
    vec3s min, max;
} CubeTexture;

typedef struct {
    CubeTexture curves, lattice;
} CubeTextures;

// NULL, with the reason in the context's problem, if the file cannot be had.
const CubeTextures *cube_textures(RenderContext *context, AssetRef ref);
