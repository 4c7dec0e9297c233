// One GLES 3.1 context on a surfaceless EGL display, with what is kept for it between requests.
//
// Every texture and target has its top row first, so gl_FragCoord is in the API's screen pixels and a
// readback needs no flip. Between passes the state is: no depth test, stencil test, culling, blending
// or scissor, and every write mask on.
#pragma once

#include <GLES3/gl31.h>

#include "base/buffer.h"
#include "base/cache.h"
#include "base/problem.h"

typedef struct Gpu {
    const char *renderer_name;
    bool is_software;
    bool has_clip_control; // depth runs 0..1 in clip space, which reversed depth needs
    int max_texture_size, max_texture_units;

    Cache programs;
    struct PooledTarget *targets;
    uint64_t target_round;
    GLuint samplers[128];
    GLuint vertex_array, stream_buffer;
    size_t stream_size;
    int next_texture_unit;
    uint64_t programs_compiled, targets_created;
    void *display, *context;
} Gpu;

// `device` is NULL for the best one, "software", or an index or part of a name from gpu_describe_devices().
// NULL, with what is missing in `problem`, if none is usable.
Gpu *gpu_open(const char *device, bool require_gpu, Problem *problem);
void gpu_close(Gpu *gpu);

// Appends a line for each EGL device. Call it while no Gpu is open.
void gpu_describe_devices(Buffer *text);

// Takes back every target, and frees programs and targets that are over their budgets.
void gpu_end_frame(Gpu *gpu);

// The one buffer for vertices that last a frame, with room for `size` bytes.
GLuint gpu_stream_buffer(Gpu *gpu, size_t size);
