#include "gpu/download.h"

#include <string.h>

static size_t size_of(const Target *target)
{
    return (size_t)target->shape.width * target->shape.height * 4;
}

// A software renderer would fill the buffer before it returned, and has the pixels in this process anyway.
void download_start(Gpu *gpu, const Target *target)
{
    if (!gpu->is_software) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, gpu->download.buffer);
        if (gpu->download.size < size_of(target)) {
            gpu->download.size = size_of(target);
            glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)gpu->download.size, NULL, GL_STREAM_READ);
        }
        target_read(target, 0, target->shape.height, GL_UNSIGNED_BYTE, NULL);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    targets_start_drawing();
}

void download_finish(Gpu *gpu, const Target *target, void *pixels)
{
    if (gpu->is_software) {
        target_read(target, 0, target->shape.height, GL_UNSIGNED_BYTE, pixels);
        return;
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, gpu->download.buffer);
    const void *arrived =
        glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)size_of(target), GL_MAP_READ_BIT);
    if (arrived)
        memcpy(pixels, arrived, size_of(target));
    if (!arrived || !glUnmapBuffer(GL_PIXEL_PACK_BUFFER))
        problem_fail(&gpu->faults, STATUS_INTERNAL, "the graphics driver lost the picture that it had drawn");
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void download_rest(Gpu *gpu)
{
    glDeleteBuffers(1, &gpu->download.buffer);
    glGenBuffers(1, &gpu->download.buffer);
    gpu->download.size = 0;
}
