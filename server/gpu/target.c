#include "gpu/target.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "base/limit.h"
#include "gpu/draw.h"
#include "gpu/texture.h"

// Past this, a new target also frees those that the same frame has finished with.
#define POOL_BYTES (256 * MIB)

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

static size_t shape_bytes(TargetShape shape)
{
    size_t texels = (size_t)shape.width * shape.height * shape.samples;
    return texels * (format_bytes(shape.color) + format_bytes(shape.depth));
}

static GLenum texture_kind(TargetShape shape)
{
    return shape.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
}

static GLenum depth_attachment(TargetShape shape)
{
    return shape.depth == GL_DEPTH32F_STENCIL8 ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
}

static void check_complete(Gpu *gpu, TargetShape shape)
{
    GLenum status = glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    if (status == GL_FRAMEBUFFER_COMPLETE)
        return;
    gpu->is_spoiled = true;
    problem_fail(&gpu->faults, STATUS_INTERNAL,
                 "%s cannot draw to %d x %d pixels of format 0x%04x with %d samples (status 0x%04x)",
                 gpu->renderer_name, shape.width, shape.height, shape.color, shape.samples, status);
}

// A side of a multisampled texture. On llvmpipe, rows a power of two apart share lines of the processor's
// cache, which halves the speed. Any side that is a power of two also gives its readers other machine code.
static int padded(const Gpu *gpu, int side, bool is_row)
{
    int padding = powerof2(side) ? 2 : 0;
    if (is_row && side % 512 == 0)
        padding = 16;
    return MIN(side + padding, gpu->max_texture_size);
}

static GLuint attach_texture(const Gpu *gpu, TargetShape shape, GLenum format, GLenum attachment, int levels)
{
    if (!format)
        return 0;
    GLenum kind = texture_kind(shape);
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(kind, texture);
    if (shape.samples > 1)
        glTexStorage2DMultisample(kind, shape.samples, format, padded(gpu, shape.width, true),
                                  padded(gpu, shape.height, false), GL_TRUE);
    else
        glTexStorage2D(kind, levels, format, shape.width, shape.height);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachment, kind, texture, 0);
    return texture;
}

static Target create_target(Gpu *gpu, TargetShape shape)
{
    GLint bound;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    Target target = {.shape = shape};
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer);
    target.color = attach_texture(gpu, shape, shape.color, GL_COLOR_ATTACHMENT0, shape.levels);
    target.depth = attach_texture(gpu, shape, shape.depth, depth_attachment(shape), 1);
    check_complete(gpu, shape);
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
        size_t budget = age <= RECENT_FRAMES ? recent_budget : MIN(recent_budget, STALE_BYTES);
        bool is_idle = age > 0;
        idle_bytes += is_idle ? shape_bytes((*link)->target.shape) : 0;
        if (is_idle && idle_bytes > budget)
            destroy_target(link);
        else
            link = &(*link)->next;
    }
}

// The list has the longest unused last, and those are freed first. Returns the bytes that remain from `link`
// on.
static size_t free_released(PooledTarget **link, size_t bytes_before)
{
    if (!*link)
        return 0;
    size_t own = shape_bytes((*link)->target.shape),
           after = free_released(&(*link)->next, bytes_before + own);
    if ((*link)->in_use || bytes_before + own + after <= POOL_BYTES)
        return own + after;
    destroy_target(link);
    return after;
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

// A build with AddressSanitizer fills each target with other values each time, so that a frame which reads
// what it has not written fails its test.
static void scribble(const Target *target)
{
#ifdef __SANITIZE_ADDRESS__
    static unsigned round;
    float value = (float)(++round * 5 % 11) / 10;
    GLint bound;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->framebuffer);
    pipeline_apply(&(Pipeline){0});
    if (format_is_integer(target->shape.color))
        glClearBufferuiv(GL_COLOR, 0, (const GLuint[]){round * 0x9e3779b9U, round, 0, 0});
    else
        glClearBufferfv(GL_COLOR, 0, (const float[]){value, 1 - value, value, 1 - value});
    glClearBufferfi(GL_DEPTH_STENCIL, 0, value, (GLint)(round * 37 % 256));
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)bound);
#else
    (void)target;
#endif
}

// llvmpipe holds the textures of its last draw, even deleted ones, until the next. This is one that has none.
static void let_go_of_deleted(Gpu *gpu)
{
    GLint bound, viewport[4];
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    glGetIntegerv(GL_VIEWPORT, viewport);
    targets_wait();
    Target *texel = target_acquire(gpu, (TargetShape){.width = 1, .height = 1, .color = GL_RGBA8});
    target_bind(texel);
    draw_fullscreen(gpu, program_get(gpu, &(ProgramSource){.fragment = "common/nothing.frag"}),
                    &(Uniforms){0});
    target_release(texel);
    malloc_trim(0);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)bound);
    glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
}

static size_t pool_bytes(const Gpu *gpu)
{
    size_t bytes = 0;
    for (const PooledTarget *pooled = gpu->targets; pooled; pooled = pooled->next)
        bytes += shape_bytes(pooled->target.shape);
    return bytes;
}

void targets_leave_room(Gpu *gpu, size_t bytes)
{
    size_t before = pool_bytes(gpu);
    if (bytes >= LARGE_TARGET_BYTES)
        trim_idle(gpu, gpu->target_round, 2 * LARGE_TARGET_BYTES);
    size_t freed = before - free_released(&gpu->targets, bytes);
    if (gpu->is_software && bytes >= LARGE_TARGET_BYTES && freed >= LARGE_TARGET_BYTES)
        let_go_of_deleted(gpu);
}

Target *target_acquire(Gpu *gpu, TargetShape shape)
{
    shape.samples = MAX(shape.samples, 1);
    shape.levels = MAX(shape.levels, 1);
    PooledTarget *pooled = take_free_target(gpu, shape);
    if (!pooled) {
        targets_leave_room(gpu, shape_bytes(shape));
        pooled = allocated(malloc(sizeof *pooled));
        pooled->target = create_target(gpu, shape);
        gpu->targets_created++;
    }
    pooled->in_use = true;
    pooled->target.takes_paint = !gpu->is_rehearsing;
    pooled->last_round = gpu->target_round;
    pooled->next = gpu->targets;
    gpu->targets = pooled;
    scribble(&pooled->target);
    return &pooled->target;
}

void target_release(Target *target)
{
    if (target)
        ((PooledTarget *)target)->in_use = false;
}

void targets_start_drawing(void)
{
    glFlush();
}

void targets_wait(void)
{
    glFinish();
}

void target_bind(const Target *target)
{
    if (target->shape.samples == 1 && shape_bytes(target->shape) >= POOL_BYTES / 4)
        targets_wait();
    draws_paint(target->takes_paint);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->shape.width, target->shape.height);
}

void target_bind_together(Gpu *gpu, Target *const *targets, size_t count, const Target *with_depth)
{
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2,
                                         GL_COLOR_ATTACHMENT3};
    TargetShape shape = with_depth->shape;
    target_bind(targets[0]);
    if (count == 1 && with_depth == targets[0])
        return;
    GLenum kind = texture_kind(shape);
    glBindFramebuffer(GL_FRAMEBUFFER, gpu->joint_framebuffer);
    for (size_t i = 0; i < COUNT_OF(attachments); i++)
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], kind, i < count ? targets[i]->color : 0, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, kind, 0, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, depth_attachment(shape), kind, with_depth->depth, 0);
    glDrawBuffers((GLsizei)count, attachments);
    check_complete(gpu, shape);
}

void target_viewport(PixelRect rect)
{
    glViewport(rect.x, rect.y, rect.width, rect.height);
}

void target_scissor(const PixelRect *rect)
{
    (rect ? glEnable : glDisable)(GL_SCISSOR_TEST);
    if (rect)
        glScissor(rect->x, rect->y, rect->width, rect->height);
}

void target_clear_color(const Target *target, int location, vec4s color)
{
    pipeline_apply(&(Pipeline){0}); // a clear obeys the write masks
    if (format_is_integer(target->shape.color))
        glClearBufferuiv(GL_COLOR, location, (const GLuint[4]){0});
    else
        glClearBufferfv(GL_COLOR, location, color.raw);
}

void target_clear_depth(float depth)
{
    pipeline_apply(&(Pipeline){0});
    glClearDepthf(depth);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void target_fill_stencil(int value, int mask)
{
    glStencilMask((GLuint)mask);
    glClearBufferiv(GL_STENCIL, 0, &value);
}

// llvmpipe draws a clear with a scissor as a quad, at several times the cost. Clearing texels is cheap, and
// wakes none of its threads. Only for most of a multisampled target do those pay.
void target_zero(const Gpu *gpu, const Target *target, PixelRect rect)
{
    TargetShape shape = target->shape;
    target_bind(target);
    if (!gpu->clear_texels ||
        (shape.samples > 1 && pixel_rect_area(rect) > 0.6 * shape.width * shape.height)) {
        target_clear_depth(0);
        target_clear_color(target, 0, (vec4s){0});
        return;
    }
    bool is_integer = format_is_integer(shape.color), has_stencil = shape.depth == GL_DEPTH32F_STENCIL8;
    gpu->clear_texels(target->color, 0, rect.x, rect.y, 0, rect.width, rect.height, 1,
                      is_integer ? GL_RED_INTEGER : GL_RED, is_integer ? GL_UNSIGNED_INT : GL_FLOAT, NULL);
    if (target->depth)
        gpu->clear_texels(target->depth, 0, rect.x, rect.y, 0, rect.width, rect.height, 1,
                          has_stencil ? GL_DEPTH_STENCIL : GL_DEPTH_COMPONENT,
                          has_stencil ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV : GL_FLOAT, NULL);
}

void target_copy(const Target *from, const Target *to)
{
    int width = to->shape.width, height = to->shape.height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to->framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void target_read(const Target *target, int first_row, int rows, GLenum type, void *pixels)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    GLenum format = format_is_integer(target->shape.color) ? GL_RGBA_INTEGER : GL_RGBA;
    glReadPixels(0, first_row, target->shape.width, rows, format, type, pixels);
}

Target *target_upload(Gpu *gpu, TargetShape shape, GLenum format, GLenum type, const void *pixels)
{
    Target *target = target_acquire(gpu, shape);
    texture_write(target->color, 0, (PixelRect){0, 0, shape.width, shape.height}, format, type, pixels);
    return target;
}

// An attached texture would outlive its target.
static void renew_joint_framebuffer(Gpu *gpu)
{
    glDeleteFramebuffers(1, &gpu->joint_framebuffer);
    glGenFramebuffers(1, &gpu->joint_framebuffer);
}

void targets_end_frame(Gpu *gpu)
{
    renew_joint_framebuffer(gpu);
    for (PooledTarget *pooled = gpu->targets; pooled; pooled = pooled->next)
        pooled->in_use = false;
    trim_idle(gpu, gpu->target_round++, IDLE_BYTES);
}

void targets_free_large(Gpu *gpu)
{
    for (PooledTarget **link = &gpu->targets; *link;) {
        if (!(*link)->in_use && shape_bytes((*link)->target.shape) >= STALE_BYTES)
            destroy_target(link);
        else
            link = &(*link)->next;
    }
}

void targets_rest(Gpu *gpu)
{
    trim_idle(gpu, gpu->target_round - 1, 0);
}

void targets_free(Gpu *gpu)
{
    while (gpu->targets)
        destroy_target(&gpu->targets);
}
