#include "gpu/draw.h"

#include "gpu/target.h"

static bool start_without_mesh(Gpu *gpu, const Program *program, const Uniforms *uniforms,
                               const Pipeline *pipeline)
{
    if (!program)
        return false;
    uniforms_apply(gpu, program, &uniforms, 1);
    pipeline_apply(pipeline);
    glBindVertexArray(0);
    return true;
}

void draw_triangles(Gpu *gpu, const Program *program, const Uniforms *uniforms, const Pipeline *pipeline,
                    int first, int count)
{
    if (start_without_mesh(gpu, program, uniforms, pipeline))
        glDrawArrays(GL_TRIANGLES, 3 * first, 3 * count);
}

void draw_points(Gpu *gpu, const Program *program, const Uniforms *uniforms, int count)
{
    if (start_without_mesh(gpu, program, uniforms, &(Pipeline){0}))
        glDrawArrays(GL_POINTS, 0, count);
}

void draw_fullscreen_blended(Gpu *gpu, const Program *program, const Uniforms *uniforms, Blending blending)
{
    draw_triangles(gpu, program, uniforms, &(Pipeline){.blending = blending}, 0, 1);
}

void draw_fullscreen(Gpu *gpu, const Program *program, const Uniforms *uniforms)
{
    draw_fullscreen_blended(gpu, program, uniforms, BLENDING_NONE);
}

// With a scissor and not as two triangles, whose diagonal llvmpipe would shade twice.
void draw_rects(Gpu *gpu, const Program *program, const Uniforms *uniforms, PixelRectList rects)
{
    if (!rects.count || !start_without_mesh(gpu, program, uniforms, &(Pipeline){0}))
        return;
    for (size_t i = 0; i < rects.count; i++) {
        target_scissor(&rects.items[i]);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    target_scissor(NULL);
}

void draw_instances(const Gpu *gpu, const MeshBuffer *mesh, size_t first, size_t count)
{
    static const GLenum modes[] = {
        [TOPOLOGY_TRIANGLES] = GL_TRIANGLES, [TOPOLOGY_LINES] = GL_LINES, [TOPOLOGY_POINTS] = GL_POINTS};
    // llvmpipe queues hundreds of bytes a triangle, as fast as it can. A large mesh goes in batches, each of
    // which waits until the one before the last is drawn.
    enum { BATCH = 3 * 2 * 50000 };
    if (!count)
        return;
    size_t start = mesh_buffer_bind(gpu, mesh, first), total = mesh->mesh->index_count;
    size_t batch = gpu->is_software && count == 1 ? BATCH : total;
    GLsync earlier = NULL;
    for (size_t done = 0; done < total; done += batch) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const void *indices = (const void *)(start + done * sizeof(uint32_t));
        glDrawElementsInstanced(modes[mesh->mesh->topology], (GLsizei)MIN(batch, total - done),
                                GL_UNSIGNED_INT, indices, (GLsizei)count);
        GLsync latest = done + batch < total ? glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0) : NULL;
        if (earlier) {
            glClientWaitSync(earlier, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED);
            glDeleteSync(earlier);
        }
        earlier = latest;
    }
}

void draw_instance_by(const Gpu *gpu, const MeshBuffer *mesh, size_t instance, const uint32_t *indices,
                      size_t count)
{
    mesh_buffer_bind(gpu, mesh, instance);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT, indices, 1);
}

GLuint draw_probe_start(void)
{
    GLuint probe;
    glGenQueries(1, &probe);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, probe);
    return probe;
}

bool draw_probe_finish(GLuint probe)
{
    GLuint has_written = GL_FALSE;
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glGetQueryObjectuiv(probe, GL_QUERY_RESULT, &has_written);
    glDeleteQueries(1, &probe);
    return has_written;
}
