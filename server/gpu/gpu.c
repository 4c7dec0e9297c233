#include "gpu/gpu.h"

#include <stdlib.h>
#include <string.h>

#include <EGL/egl.h>
#include <GLES2/gl2ext.h>

#include "base/limit.h"
#include "gpu/device.h"
#include "gpu/program.h"
#include "gpu/target.h"

#define KEPT_PROGRAMS 96

static void read_capabilities(Gpu *gpu)
{
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gpu->max_texture_size);
    glGetIntegerv(GL_MAX_TEXTURE_IMAGE_UNITS, &gpu->max_texture_units);
    gpu->has_clip_control = strstr((const char *)glGetString(GL_EXTENSIONS), "GL_EXT_clip_control");
}

Gpu *gpu_open(const char *device, bool require_gpu, Problem *problem)
{
    Gpu *gpu = allocated(calloc(1, sizeof *gpu));
    if (!device_open(gpu, device, require_gpu, problem)) {
        free(gpu);
        return NULL;
    }
    read_capabilities(gpu);
    if (gpu->has_clip_control) {
        PFNGLCLIPCONTROLEXTPROC clip_control = (void *)eglGetProcAddress("glClipControlEXT");
        clip_control(GL_LOWER_LEFT_EXT, GL_ZERO_TO_ONE_EXT);
    }
    glGenVertexArrays(1, &gpu->vertex_array);
    glGenBuffers(1, &gpu->stream_buffer);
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
    glDeleteSamplers(COUNT_OF(gpu->samplers), gpu->samplers);
    glDeleteVertexArrays(1, &gpu->vertex_array);
    glDeleteBuffers(1, &gpu->stream_buffer);
    device_close(gpu);
    free(gpu);
}

void gpu_end_frame(Gpu *gpu)
{
    cache_trim(&gpu->programs, KEPT_PROGRAMS * (size_t)PROGRAM_SIZE);
    targets_end_frame(gpu);
}

GLuint gpu_stream_buffer(Gpu *gpu, size_t size)
{
    size_t roomy = MAX(size + size / 2, MIB);
    glBindBuffer(GL_ARRAY_BUFFER, gpu->stream_buffer);
    if (size >= gpu->stream_size || gpu->stream_size > 16 * roomy) {
        gpu->stream_size = roomy;
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)roomy, NULL, GL_DYNAMIC_DRAW);
    }
    return gpu->stream_buffer;
}
