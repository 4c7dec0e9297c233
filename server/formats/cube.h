// Colour look-up tables in the .cube format, as Resolve and Photoshop save them.
#pragma once

#include "base/problem.h"
#include "base/vectors.h"

enum { CUBE_MAX_1D_SIZE = 65536, CUBE_MAX_3D_SIZE = 256 };

typedef struct {
    int size;       // entries along an axis, at least 2; 0 if the file has no such table
    vec3s min, max; // the inputs that map to the first and the last entry; min < max
    float *entries; // finite RGB triples; in 3D, red varies fastest and blue slowest
} CubeTable;

// A file has either table, or both: then `curves` is applied first, to each channel alone.
typedef struct {
    CubeTable curves, lattice;
} Cube;

bool cube_decode(Bytes file, Arena *arena, Cube *cube, Place place);
