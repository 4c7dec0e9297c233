#include "render/environment/columns.h"

#include <cglm/struct.h>

#include "gpu/program.h"
#include "render/shadow/casters.h"
#include "render/surface/draw.h"
#include "render/surface/surface_program.h"

// Several samples for each column catch thin legs. Round sizes let frames share their targets.
enum { SAMPLES = 3, SIZE_STEP = 16 };

// An upright sheet has no area from straight above, so the columns lean: by up to this many texels over
// their height, and in a direction that few walls have.
#define MOST_LEAN 6.0f
#define LEAN_DIRECTION ((vec2s){{1, 0.6f}})

mat4s floor_matrix(const Floor *floor, vec3s origin)
{
    mat4s turn = glms_mat4_identity();
    glm_mat4_ins3(glms_mat3_transpose(floor->axes).raw, turn.raw);
    return glms_translate(turn, glms_vec3_sub(origin, floor->origin));
}

Bounds floor_item_bounds(const Floor *floor, const Item *item)
{
    mat4s matrix = glms_mat4_mul(floor_matrix(floor, glms_vec3_zero()), item->matrix);
    return bounds_transform(item->geometry->mesh->bounds, &matrix);
}

static bool shades_floor(const Floor *floor, const Item *item)
{
    if (!item_casts_shadow(item))
        return false;
    Bounds bounds = floor_item_bounds(floor, item);
    return bounds.max.z > 1e-4f * glms_vec3_max(bounds_size(bounds));
}

Bounds floor_caster_bounds(const Floor *floor, ItemList items)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (const Item *item = items.items; item < items.items + items.count; item++)
        if (shades_floor(floor, item))
            bounds = bounds_union(bounds, floor_item_bounds(floor, item));
    return bounds;
}

static bool is_see_through(const Item *item)
{
    const Material *material = &item->surface->material;
    bool is_faint = material->alpha_mode == ALPHA_BLEND && item->color.w < 0.5f;
    return is_faint || (surface_is_glass(item->surface) && material->transmission > 0.5f);
}

bool floor_has_see_through_caster(const Floor *floor, ItemList items)
{
    for (const Item *item = items.items; item < items.items + items.count; item++)
        if (is_see_through(item) && shades_floor(floor, item))
            return true;
    return false;
}

static int variant_over_floor(const ItemPass *pass, const Item *item)
{
    const ColumnGrid *grid = pass->data;
    return shades_floor(grid->floor, item) && !(grid->is_opaque_only && is_see_through(item));
}

static void use_caster(const ItemPass *pass, const Item *item, int variant)
{
    (void)variant;
    surface_use_caster(pass->frame, item, GLMS_VEC4_ZERO, 0);
}

static Target *draw_depth(Frame *frame, const ColumnGrid *grid, const View *view)
{
    Target *target = target_acquire(
        frame->context->gpu,
        (TargetShape){.width = view->width, .height = view->height, .depth = GL_DEPTH_COMPONENT32F});
    target_bind(target);
    glClearBufferfv(GL_DEPTH, 0, &(float){1});
    ItemPass pass = {.frame = frame,
                     .view = view,
                     .is_shadow_map = true,
                     .data = grid,
                     .variant = variant_over_floor,
                     .use = use_caster};
    draw_items(&pass, 0, frame->plan->items.count);
    return target;
}

static View view_from_below(const Floor *floor, Bounds box, float texel, const Columns *columns)
{
    vec3s normal = floor->axes.col[2];
    float focal = SAMPLES / texel, slack = box.max.z / 256;
    return (View){
        .width = columns->width * SAMPLES,
        .height = columns->depth * SAMPLES,
        .position = floor->origin,
        .right = glms_vec3_muladds(normal, columns->lean.x, floor->axes.col[0]),
        .up = glms_vec3_negate(glms_vec3_muladds(normal, columns->lean.y, floor->axes.col[1])),
        .forward = normal,
        .orthographic = true,
        .focal = {{focal, focal}},
        .center = {{0.5f - box.min.x * focal, 0.5f - box.min.y * focal}}, // a sample is on each corner
        .near = MIN(box.min.z, 0) - slack,
        .far = box.max.z,
    };
}

// Its rows run the other way, and it ends at the floor.
static View view_from_above(View below)
{
    View above = below;
    above.up = glms_vec3_negate(below.up);
    above.forward = glms_vec3_negate(below.forward);
    above.center.y = (float)below.height - below.center.y;
    above.near = -below.far;
    above.far = 0;
    return above;
}

static void read_heights(Arena *arena, Columns *columns)
{
    size_t count = (size_t)columns->width * columns->depth;
    uint8_t *pixels = ARENA_NEW(arena, uint8_t, count * 4);
    glReadPixels(0, 0, columns->width, columns->depth, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    uint8_t *bottoms = ARENA_NEW(arena, uint8_t, count), *tops = ARENA_NEW(arena, uint8_t, count);
    for (size_t i = 0; i < count; i++) {
        bottoms[i] = pixels[i * 4];
        tops[i] = pixels[i * 4 + 1];
    }
    columns->bottoms = bottoms;
    columns->tops = tops;
}

Columns columns_draw(Frame *frame, Arena *arena, const ColumnGrid *grid)
{
    Gpu *gpu = frame->context->gpu;
    vec3s size = glms_vec3_divs(bounds_size(grid->box), grid->texel);
    float height = grid->box.max.z / grid->texel, shift = CLAMP(height / 8, 1, MOST_LEAN);
    Columns columns = {.width = roundup((int)(size.x + shift) + 1, SIZE_STEP),
                       .depth = roundup((int)(size.y + shift) + 1, SIZE_STEP),
                       .height = height,
                       .lean = glms_vec2_scale(LEAN_DIRECTION, shift / height)};
    View below = view_from_below(grid->floor, grid->box, grid->texel, &columns),
         above = view_from_above(below);
    draw_upload(frame);
    Target *from_below = draw_depth(frame, grid, &below), *from_above = draw_depth(frame, grid, &above);

    Target *heights = target_acquire(
        gpu, (TargetShape){.width = columns.width, .height = columns.depth, .color = GL_RGBA8});
    target_bind(heights);
    program_use(gpu, &(ProgramSource){.fragment = "surface/column_heights.frag",
                                      .defines = arena_printf(arena, "#define SAMPLES %d\n", SAMPLES)});
    uniform_texture(gpu, "u_from_below", from_below->depth, SAMPLER_NEAREST);
    uniform_texture(gpu, "u_from_above", from_above->depth, SAMPLER_NEAREST);
    uniform_vec2("u_below_to_height", (vec2s){{1 - below.near / below.far, below.near / below.far}});
    draw_fullscreen();
    read_heights(arena, &columns);
    target_release(heights);
    target_release(from_below);
    target_release(from_above);
    return columns;
}
