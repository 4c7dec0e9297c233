// What every step of a frame works with.
#pragma once

#include "assets/assets.h"
#include "gpu/gpu.h"

typedef struct {
    Gpu *gpu;
    Cache *cache;      // decoded assets, in memory and on the GPU
    Cache *last_frame; // what may change with every frame: kept only for as long as each frame uses it
    Assets *assets;
    Arena *arena; // freed after the frame
    Problem *problem;
    bool allow_shaders;
    uint64_t effect_passes; // counts the effect chain's draws
} RenderContext;
