#include "gpu/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <EGL/egl.h>

#include "gpu/device.h"
#include "gpu/download.h"
#include "gpu/program.h"
#include "gpu/target.h"

enum { KEPT_PROGRAMS = 128 };

Gpu *gpu_open(const char *device, bool require_gpu, Problem *problem)
{
    Gpu *gpu = allocated(calloc(1, sizeof *gpu));
    if (!device_open(gpu, device, require_gpu, problem)) {
        free(gpu);
        return NULL;
    }
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gpu->max_texture_size);
    glGetIntegerv(GL_MAX_TEXTURE_IMAGE_UNITS, &gpu->max_texture_units);
    const char *extensions = (const char *)glGetString(GL_EXTENSIONS);
    gpu->filters_floats = strstr(extensions, "GL_OES_texture_float_linear");
    if (strstr(extensions, "GL_KHR_robustness"))
        gpu->reset_status = (void *)eglGetProcAddress("glGetGraphicsResetStatusKHR");
    if (strstr(extensions, "GL_EXT_clear_texture"))
        gpu->clear_texels = (void *)eglGetProcAddress("glClearTexSubImageEXT");
    PFNGLCLIPCONTROLEXTPROC clip_control = (void *)eglGetProcAddress("glClipControlEXT");
    clip_control(GL_LOWER_LEFT_EXT, GL_ZERO_TO_ONE_EXT);
    glGenVertexArrays(1, &gpu->vertex_array);
    glGenBuffers(1, &gpu->stream.buffer);
    glGenBuffers(1, &gpu->download.buffer);
    glGenFramebuffers(1, &gpu->joint_framebuffer);
    glDisable(GL_DITHER);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return gpu;
}

void gpu_close(Gpu *gpu)
{
    if (!gpu)
        return;
    glUseProgram(0);
    cache_trim(&gpu->programs, 0);
    targets_free(gpu);
    glDeleteSamplers(sizeof gpu->samplers / sizeof(GLuint), (GLuint *)gpu->samplers);
    glDeleteVertexArrays(1, &gpu->vertex_array);
    glDeleteBuffers(1, &gpu->stream.buffer);
    glDeleteBuffers(1, &gpu->download.buffer);
    glDeleteFramebuffers(1, &gpu->joint_framebuffer);
    device_close(gpu);
    problem_free(&gpu->faults);
    free(gpu);
}

static void collect_errors(Gpu *gpu)
{
    GLenum error = glGetError();
    if (error == GL_CONTEXT_LOST_KHR || (gpu->reset_status && gpu->reset_status() != GL_NO_ERROR)) {
        fputs("blitd: the graphics driver has lost its context\n", stderr);
        _exit(EXIT_FAILURE);
    }
    for (; error != GL_NO_ERROR; error = glGetError()) {
        if (error == GL_OUT_OF_MEMORY)
            allocated(NULL);
        gpu->is_spoiled = true;
        problem_fail(&gpu->faults, STATUS_INTERNAL, "the graphics driver reported the error 0x%04x", error);
    }
}

bool gpu_check(Gpu *gpu, Problem *problem)
{
    collect_errors(gpu);
    // The first fault is the cause of the rest.
    bool is_sound = gpu->faults.errors.count == 0 ||
                    problem_fail(problem, gpu->faults.status, "%s", gpu->faults.errors.items->message);
    problem_free(&gpu->faults);
    gpu->faults = (Problem){0};
    return is_sound;
}

bool gpu_end_frame(Gpu *gpu)
{
    Problem unreported = {0}; // a frame that was refused for another reason must not pass its faults on
    gpu_check(gpu, &unreported);
    problem_free(&unreported);
    bool is_sound = !gpu->is_spoiled;
    gpu->is_spoiled = false;
    cache_trim(&gpu->programs, KEPT_PROGRAMS * (size_t)PROGRAM_SIZE);
    (is_sound ? targets_end_frame : targets_free)(gpu);
    return is_sound;
}

void gpu_rest(Gpu *gpu)
{
    targets_rest(gpu);
    download_rest(gpu);
    glReleaseShaderCompiler();
}
