// One GLES 3.1 context on a surfaceless EGL display, with what is kept for it between requests.
//
// Every texture and target has its top row first, so gl_FragCoord is in the API's screen pixels and a
// readback needs no flip. Depth runs from 0 to 1 in clip space.
#pragma once

#include <GLES3/gl31.h>
// It needs the types of the one above.
#include <GLES2/gl2ext.h>

#include "base/buffer.h"
#include "base/cache.h"
#include "base/problem.h"

// A buffer for what lasts one frame.
typedef struct {
    GLuint buffer;
    size_t size;
} Stream;

typedef struct Gpu {
    const char *renderer_name;
    bool is_software;
    bool filters_floats; // of 32 bits
    int max_texture_size, max_texture_units;

    Problem faults;                            // since the last gpu_check()
    GLenum (*reset_status)(void);              // NULL if the driver cannot tell
    PFNGLCLEARTEXSUBIMAGEEXTPROC clear_texels; // NULL if the driver lacks it
    bool is_spoiled; // a call has failed in this frame, so nothing that it made may be kept

    bool is_rehearsing; // targets that are acquired meanwhile take no paint

    Cache programs;
    struct PooledTarget *targets;
    uint64_t target_round;
    GLuint samplers[2][108]; // plain and comparing, for each Sampler
    GLuint vertex_array, joint_framebuffer;
    Stream stream;   // of vertices: see mesh_buffer.h
    Stream download; // of pixels: see download.h
    uint64_t programs_compiled, targets_created;
    void *display, *context;
} Gpu;

// `device` is NULL for the best one, "software", or an index or part of a name from gpu_describe_devices().
// NULL, with what is missing in `problem`, if none is usable.
Gpu *gpu_open(const char *device, bool require_gpu, Problem *problem);
void gpu_close(Gpu *gpu);

// Appends a line for each EGL device. Call it while no Gpu is open.
void gpu_describe_devices(Buffer *text);

// Drawing has no error paths: what goes wrong is noted, and the rest of the frame is drawn for nothing. This
// reports whether all has gone well since the last call, and must pass before any pixel is believed.
// A lost context or a lack of memory ends the process, for a new worker to take its place.
bool gpu_check(Gpu *gpu, Problem *problem);

// Takes back every target, and frees programs and targets that are over their budgets. Returns false after a
// failed call: then any texture or buffer that the frame made may be wrong.
bool gpu_end_frame(Gpu *gpu);

// Gives back what the last frame did not need.
void gpu_rest(Gpu *gpu);
