#include "gpu/target.h"

#include <stdlib.h>
#include <string.h>

#include "base/limit.h"
#include "gpu/audit.h"

// A target of this size first frees the idle ones, so that one large frame's do not add to the next's.
#define LARGE_TARGET_BYTES (32 * MIB)

// What is kept of targets that the last frame did not use: enough for a few sizes in turn, but little for
// long.
#define IDLE_BYTES (96 * MIB)
#define STALE_BYTES (16 * MIB)
enum { RECENT_FRAMES = 4 };

typedef struct PooledTarget {
    Target target; // first, so that a Target is its PooledTarget
    bool in_use;
    uint64_t last_round;
    struct PooledTarget *next;
} PooledTarget;

size_t format_bytes(GLenum format)
{
    switch (format) {
    case 0:
        return 0;
    case GL_R8:
        return 1;
    case GL_RG8:
    case GL_R16F:
    case GL_DEPTH_COMPONENT16:
        return 2;
    case GL_RGBA16F:
    case GL_RG32F:
    case GL_RG32UI:
    case GL_DEPTH32F_STENCIL8:
        return 8;
    case GL_RGBA32F:
        return 16;
    default:
        return 4;
    }
}

static size_t shape_bytes(TargetShape shape)
{
    size_t texels = (size_t)shape.width * shape.height * shape.samples;
    return texels * (format_bytes(shape.color) + format_bytes(shape.depth));
}

static GLuint attach_texture(TargetShape shape, GLenum format, GLenum attachment, int levels)
{
    if (!format)
        return 0;
    GLenum kind = shape.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(kind, texture);
    // On llvmpipe, rows a power of two apart share lines of the processor's cache, which halves the speed.
    int padding = shape.width % 512 == 0 ? 16 : 0;
    if (shape.samples > 1)
        glTexStorage2DMultisample(kind, shape.samples, format, shape.width + padding, shape.height, GL_TRUE);
    else
        glTexStorage2D(kind, levels, format, shape.width, shape.height);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachment, kind, texture, 0);
    return texture;
}

static Target create_target(TargetShape shape)
{
    GLint bound;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    Target target = {.shape = shape};
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer);
    bool has_stencil = shape.depth == GL_DEPTH24_STENCIL8 || shape.depth == GL_DEPTH32F_STENCIL8;
    target.color = attach_texture(shape, shape.color, GL_COLOR_ATTACHMENT0, shape.levels);
    target.depth = attach_texture(shape, shape.depth,
                                  has_stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT, 1);
    if (glGetError() == GL_OUT_OF_MEMORY)
        allocated(NULL);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)bound);
    return target;
}

static void destroy_target(PooledTarget **link)
{
    PooledTarget *pooled = *link;
    *link = pooled->next;
    glDeleteFramebuffers(1, &pooled->target.framebuffer);
    glDeleteTextures(1, &pooled->target.color);
    glDeleteTextures(1, &pooled->target.depth);
    free(pooled);
}

// The list runs from the most recently acquired, so what is over the budget is the longest unused.
static void trim_idle(Gpu *gpu, uint64_t round, size_t recent_budget)
{
    size_t idle_bytes = 0;
    for (PooledTarget **link = &gpu->targets; *link;) {
        uint64_t age = round - (*link)->last_round;
        size_t budget = age <= RECENT_FRAMES ? recent_budget : STALE_BYTES;
        bool is_idle = age > 0;
        idle_bytes += is_idle ? shape_bytes((*link)->target.shape) : 0;
        if (is_idle && idle_bytes > budget)
            destroy_target(link);
        else
            link = &(*link)->next;
    }
}

static PooledTarget *take_free_target(Gpu *gpu, TargetShape shape)
{
    for (PooledTarget **link = &gpu->targets; *link; link = &(*link)->next) {
        PooledTarget *pooled = *link;
        if (!pooled->in_use && memcmp(&pooled->target.shape, &shape, sizeof shape) == 0) {
            *link = pooled->next;
            return pooled;
        }
    }
    return NULL;
}

Target *target_acquire(Gpu *gpu, TargetShape shape)
{
    shape.samples = MAX(shape.samples, 1);
    shape.levels = MAX(shape.levels, 1);
    PooledTarget *pooled = take_free_target(gpu, shape);
    if (!pooled) {
        if (shape_bytes(shape) >= LARGE_TARGET_BYTES)
            trim_idle(gpu, gpu->target_round, 2 * LARGE_TARGET_BYTES);
        pooled = allocated(malloc(sizeof *pooled));
        pooled->target = create_target(shape);
        gpu->targets_created++;
    }
    pooled->in_use = true;
    pooled->last_round = gpu->target_round;
    pooled->next = gpu->targets;
    gpu->targets = pooled;
    audit_target(&pooled->target);
    return &pooled->target;
}

void target_release(Target *target)
{
    if (target)
        ((PooledTarget *)target)->in_use = false;
}

void target_bind(const Target *target)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->shape.width, target->shape.height);
}

Target *target_upload(Gpu *gpu, TargetShape shape, GLenum format, GLenum type, const void *pixels)
{
    Target *target = target_acquire(gpu, shape);
    glBindTexture(GL_TEXTURE_2D, target->color);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, shape.width, shape.height, format, type, pixels);
    return target;
}

void targets_end_frame(Gpu *gpu)
{
    for (PooledTarget *pooled = gpu->targets; pooled; pooled = pooled->next)
        pooled->in_use = false;
    trim_idle(gpu, gpu->target_round++, IDLE_BYTES);
}

void targets_rest(Gpu *gpu)
{
    trim_idle(gpu, gpu->target_round - 1, STALE_BYTES);
}

void targets_free(Gpu *gpu)
{
    while (gpu->targets)
        destroy_target(&gpu->targets);
}
