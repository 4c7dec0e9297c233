#include "render/surface/draw.h"

#include <cglm/struct.h>

#include "gpu/audit.h"
#include "gpu/program.h"
#include "render/plan/shapes.h"

// A step of polygon offset: enough to cover vertices snapping to 1/256 of a pixel, and rounding.
#define LAYER_SLOPE (1.0f / 32)
#define LAYER_UNITS 24.0f

enum { INSTANCE_BINDING = MESH_ATTRIBUTES, INSTANCE_VECTORS = 4, UPLOAD_CHUNK = 1024, GUARD_PIXELS = 256 };

// Positions are relative to the eye, so that a scene far from the origin is drawn as precisely as one on it.
typedef struct {
    vec4s rows[3];
    vec4s color;
} Instance;

static void upload_instances(const Frame *frame)
{
    ItemList items = frame->plan->items;
    Instance *chunk = ARENA_NEW(frame->context->arena, Instance, MIN(items.count, UPLOAD_CHUNK));
    for (size_t first = 0; first < items.count; first += UPLOAD_CHUNK) {
        size_t count = MIN(items.count - first, UPLOAD_CHUNK);
        for (size_t i = 0; i < count; i++) {
            mat4s rows = glms_mat4_transpose(items.items[first + i].matrix);
            for (int axis = 0; axis < 3; axis++)
                rows.col[axis].w -= frame->view.position.raw[axis];
            chunk[i] = (Instance){{rows.col[0], rows.col[1], rows.col[2]}, items.items[first + i].color};
        }
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(first * sizeof *chunk),
                        (GLsizeiptr)(count * sizeof *chunk), chunk);
    }
}

void draw_upload(Frame *frame)
{
    FramePlan *plan = frame->plan;
    if (plan->instance_buffer)
        return;
    Item *end = plan->items.items + plan->items.count;
    size_t size = plan->items.count * sizeof(Instance);
    for (Item *item = plan->items.items; item < end; item++) {
        if (!item->geometry->is_kept && !item->geometry->start) {
            item->geometry->start = size;
            size += geometry_size(item->geometry);
        }
    }
    plan->instance_buffer = gpu_stream_buffer(frame->context->gpu, size);
    upload_instances(frame);
    for (Item *item = plan->items.items; item < end; item++)
        if (!item->geometry->buffer)
            geometry_upload(frame->context, item->geometry, plan->instance_buffer);

    glBindVertexArray(frame->context->gpu->vertex_array);
    glVertexBindingDivisor(INSTANCE_BINDING, 1);
    for (int i = 0; i < INSTANCE_VECTORS; i++) {
        glEnableVertexAttribArray(MESH_ATTRIBUTES + i);
        glVertexAttribFormat(MESH_ATTRIBUTES + i, 4, GL_FLOAT, GL_FALSE, i * sizeof(vec4s));
        glVertexAttribBinding(MESH_ATTRIBUTES + i, INSTANCE_BINDING);
    }
}

void draw_set_stencil_test(const Surface *surface, int extra_bits)
{
    static const GLenum comparisons[] = {
        [COMPARE_NEVER] = GL_NEVER,        [COMPARE_LESS] = GL_LESS,
        [COMPARE_LESS_EQUAL] = GL_LEQUAL,  [COMPARE_EQUAL] = GL_EQUAL,
        [COMPARE_NOT_EQUAL] = GL_NOTEQUAL, [COMPARE_GREATER_EQUAL] = GL_GEQUAL,
        [COMPARE_GREATER] = GL_GREATER,    [COMPARE_ALWAYS] = GL_ALWAYS,
    };
    const SceneStencil *stencil = surface->stencil;
    glEnable(GL_STENCIL_TEST);
    if (stencil)
        glStencilFunc(comparisons[stencil->compare], stencil->ref | extra_bits, stencil->read_mask);
    else
        glStencilFunc(GL_ALWAYS, extra_bits, 0);
}

static bool stencil_does(const SceneStencil *stencil, StencilOperation operation)
{
    return stencil &&
           (stencil->pass == operation || stencil->fail == operation || stencil->depth_fail == operation);
}

static void fill_stencil_mark(GLint value)
{
    glStencilMask(STENCIL_MARK);
    glClearBufferiv(GL_STENCIL, 0, &value);
}

// GL's increment stops at 255. With bit 7 set meanwhile, that is our 127. Its decrement needs the bit clear.
static bool needs_mark_set(const Surface *surface)
{
    return stencil_does(surface->stencil, STENCIL_INCREMENT) &&
           !stencil_does(surface->stencil, STENCIL_DECREMENT);
}

void draw_set_render_state(const Surface *surface)
{
    static const GLenum operations[] = {
        [STENCIL_KEEP] = GL_KEEP,
        [STENCIL_ZERO] = GL_ZERO,
        [STENCIL_REPLACE] = GL_REPLACE,
        [STENCIL_INCREMENT] = GL_INCR,
        [STENCIL_DECREMENT] = GL_DECR,
        [STENCIL_INCREMENT_WRAP] = GL_INCR_WRAP,
        [STENCIL_DECREMENT_WRAP] = GL_DECR_WRAP,
        [STENCIL_INVERT] = GL_INVERT,
    };
    glDepthMask(surface->depth_write);
    const SceneStencil *stencil = surface->stencil;
    if (!stencil)
        return;
    if (needs_mark_set(surface))
        fill_stencil_mark(STENCIL_MARK);
    draw_set_stencil_test(surface, 0);
    glStencilOp(operations[stencil->fail], operations[stencil->depth_fail], operations[stencil->pass]);
    glStencilMask(stencil->write_mask);
}

static void reset_state(const ItemPass *pass, const Item *last)
{
    if (last && !pass->is_shadow_map && needs_mark_set(last->surface))
        fill_stencil_mark(0);
    glDisable(GL_STENCIL_TEST);
    glDisable(GL_BLEND);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glStencilMask(0xff);
    glDepthMask(GL_TRUE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

static void set_enabled(GLenum capability, bool is_enabled)
{
    (is_enabled ? glEnable : glDisable)(capability);
}

static void set_depth_state(const ItemPass *pass, const Item *item)
{
    if (pass->is_shadow_map) {
        glDepthFunc(GL_LESS);
        return;
    }
    // A catcher usually lies in the plane of a floor or an occluder, whatever their meshes are.
    int layer = item->layer + (item->surface->type == MATERIAL_SHADOW_CATCHER);
    glDepthFunc(!item->surface->depth_test ? GL_ALWAYS : item->loses_ties ? GL_GREATER : GL_GEQUAL);
    set_enabled(GL_POLYGON_OFFSET_FILL, layer > 0);
    glPolygonOffset(LAYER_SLOPE * (float)layer, LAYER_UNITS * (float)layer);
}

static void draw_run(const ItemPass *pass, const Item *item, size_t count)
{
    static const GLenum modes[] = {
        [TOPOLOGY_TRIANGLES] = GL_TRIANGLES, [TOPOLOGY_LINES] = GL_LINES, [TOPOLOGY_POINTS] = GL_POINTS};
    const FramePlan *plan = pass->frame->plan;
    const Geometry *geometry = item->geometry;
    const void *indices = (const void *)geometry_bind(geometry); // NOLINT(performance-no-int-to-ptr)
    glBindVertexBuffer(INSTANCE_BINDING, plan->instance_buffer,
                       (item - plan->items.items) * (GLintptr)sizeof(Instance), sizeof(Instance));
    set_depth_state(pass, item);
    // With the top row first, the picture is upside down to GL, and so front faces wind clockwise.
    glFrontFace(item->is_mirrored ? GL_CCW : GL_CW);

    bool is_closed = geometry->is_shape && !shape_is_flat(geometry->shape);
    bool shows_back = item->surface->material.double_sided || (pass->is_shadow_map && !is_closed);
    bool back_goes_first = shows_back && !pass->is_shadow_map && surface_is_blended(item->surface);
    set_enabled(GL_CULL_FACE, !shows_back || back_goes_first);
    for (int round = back_goes_first ? 0 : 1; round < 2; round++) {
        glCullFace(round == 0 ? GL_FRONT : GL_BACK);
        glDrawElementsInstanced(modes[geometry->mesh->topology], (GLsizei)geometry->mesh->index_count,
                                GL_UNSIGNED_INT, indices, (GLsizei)count);
    }
}

static bool share_program(const Item *a, const Item *b)
{
    bool same_attributes = a->geometry == b->geometry || (a->geometry->is_shape && b->geometry->is_shape);
    return same_attributes && a->surface == b->surface && a->dissolve == b->dissolve;
}

static bool share_draw(const Item *a, const Item *b)
{
    // Each double-sided blended instance must finish, back and front, before the next begins.
    bool is_drawn_twice = a->surface->material.double_sided && surface_is_blended(a->surface);
    return share_program(a, b) && a->geometry == b->geometry && a->is_mirrored == b->is_mirrored &&
           a->loses_ties == b->loses_ties && a->layer == b->layer && !is_drawn_twice;
}

// Clipping a vast floor in floats misses the viewport's edge by some pixels, so that edge is moved outward.
static int guard_pixels(const ItemPass *pass, int size)
{
    return pass->is_shadow_map ? 0
                               : MIN(GUARD_PIXELS, (pass->frame->context->gpu->max_texture_size - size) / 2);
}

// Sets the viewport of a picture, and returns the matrix for it.
static mat4s start_view(const ItemPass *pass)
{
    View view = *pass->view;
    int x = guard_pixels(pass, view.width), y = guard_pixels(pass, view.height);
    view.width += 2 * x;
    view.height += 2 * y;
    view.center = glms_vec2_add(view.center, (vec2s){{(float)x, (float)y}});
    if (!pass->is_shadow_map)
        glViewport(-x, -y, view.width, view.height);
    mat4s matrix = view_clip_matrix(&view, pass->frame->view.position, !pass->is_shadow_map);
    for (int column = 0; column < 4 && !pass->frame->context->gpu->has_clip_control; column++)
        matrix.col[column].z = 2 * matrix.col[column].z - matrix.col[column].w;
    return matrix;
}

static int variant_in_view(const ItemPass *pass, const Frustum *frustum, const Item *item)
{
    return frustum_touches(frustum, item->bounds) ? pass->variant(pass, item) : 0;
}

void draw_items(const ItemPass *pass, size_t first, size_t end)
{
    const Item *items = pass->frame->plan->items.items, *last = NULL;
    Frustum frustum = view_frustum(pass->view);
    mat4s clip = start_view(pass);
    glBindVertexArray(pass->frame->context->gpu->vertex_array);
    glEnable(GL_DEPTH_TEST);
    int last_variant = 0;
    for (size_t index = first, count; index < end; index += count) {
        const Item *item = &items[index];
        int variant = variant_in_view(pass, &frustum, item);
        count = 1;
        if (!variant)
            continue;
        while (index + count < end && share_draw(item, item + count) &&
               variant_in_view(pass, &frustum, item + count) == variant)
            count++;
        if (!last || variant != last_variant || !share_program(item, last)) {
            reset_state(pass, last);
            pass->use(pass, item, variant);
            uniform_mat4("u_clip", &clip);
            audit_draw();
        }
        draw_run(pass, item, count);
        last = item;
        last_variant = variant;
    }
    reset_state(pass, last);
    if (!pass->is_shadow_map)
        glViewport(0, 0, pass->view->width, pass->view->height);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
}
