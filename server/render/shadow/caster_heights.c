#include "render/shadow/caster_heights.h"

#include <cglm/struct.h>

#include "gpu/draw.h"
#include "gpu/target.h"
#include "render/resources/meshes.h"
#include "render/shadow/casters.h"

// Several samples for each texel catch thin legs. Round sizes let frames share their targets.
// shaders/surface/caster_heights.frag has SAMPLES too.
enum { SAMPLES = 3, SIZE_STEP = 16 };

// An upright sheet has no area from straight above, so the view leans: by up to this many texels over
// the field's height, and in a direction that few walls have.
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
    if (!item->casts_shadow)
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
    const Material *material = &item->material->pbr;
    bool is_faint = material->alpha_mode == ALPHA_BLEND && item->color.w < 0.5f;
    return is_faint || (item->material->is_glass && material->transmission > 0.5f);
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
    const HeightGrid *grid = pass->data;
    return shades_floor(grid->floor, item) && !(grid->is_opaque_only && is_see_through(item));
}

static Target *draw_depth(const Stage *stage, const HeightGrid *grid, const View *view)
{
    Target *target = target_acquire(
        stage->gpu,
        (TargetShape){.width = view->width, .height = view->height, .depth = GL_DEPTH_COMPONENT32F});
    target_bind(target);
    target_clear_depth(1);
    ItemPass pass = {.stage = stage,
                     .view = view,
                     .is_shadow_map = true,
                     .data = grid,
                     .variant = variant_over_floor,
                     .choose = caster_choose_plainly};
    items_draw(&pass, all_items(stage));
    return target;
}

static View view_from_below(const Floor *floor, Bounds box, float texel, const HeightField *field)
{
    vec3s normal = floor->axes.col[2];
    float focal = SAMPLES / texel, slack = box.max.z / 256;
    return (View){
        .width = field->width * SAMPLES,
        .height = field->depth * SAMPLES,
        .position = floor->origin,
        .right = glms_vec3_muladds(normal, field->lean.x, floor->axes.col[0]),
        .up = glms_vec3_negate(glms_vec3_muladds(normal, field->lean.y, floor->axes.col[1])),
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

static void read_heights(const Target *heights, Arena *arena, HeightField *field)
{
    size_t count = (size_t)field->width * field->depth;
    uint8_t *pixels = ARENA_NEW(arena, uint8_t, count * 4);
    target_read(heights, 0, field->depth, GL_UNSIGNED_BYTE, pixels);
    uint8_t *bottoms = ARENA_NEW(arena, uint8_t, count), *tops = ARENA_NEW(arena, uint8_t, count);
    for (size_t i = 0; i < count; i++) {
        bottoms[i] = pixels[i * 4];
        tops[i] = pixels[i * 4 + 1];
    }
    field->bottoms = bottoms;
    field->tops = tops;
}

const ProgramSource caster_heights_source = {.fragment = "surface/caster_heights.frag"};

HeightField caster_heights_draw(const Stage *stage, Arena *arena, const HeightGrid *grid)
{
    Gpu *gpu = stage->gpu;
    vec3s size = glms_vec3_divs(bounds_size(grid->box), grid->texel);
    float height = grid->box.max.z / grid->texel, shift = CLAMP(height / 8, 1, MOST_LEAN);
    HeightField field = {.width = roundup((int)(size.x + shift) + 1, SIZE_STEP),
                         .depth = roundup((int)(size.y + shift) + 1, SIZE_STEP),
                         .height = height,
                         .lean = glms_vec2_scale(LEAN_DIRECTION, shift / height)};
    View below = view_from_below(grid->floor, grid->box, grid->texel, &field), above = view_from_above(below);
    // Positions from the eye would round differently as it moves, and no frame's heights would be the last's.
    World world = *stage->world;
    world.view.position = grid->floor->origin;
    Stage on_floor = *stage;
    on_floor.world = &world;
    meshes_place(gpu, arena, stage->world, stage->meshes, world.view.position);
    Target *from_below = draw_depth(&on_floor, grid, &below),
           *from_above = draw_depth(&on_floor, grid, &above);
    meshes_place(gpu, arena, stage->world, stage->meshes, stage->world->view.position);

    Target *heights =
        target_acquire(gpu, (TargetShape){.width = field.width, .height = field.depth, .color = GL_RGBA8});
    target_bind(heights);
    Uniforms uniforms = {.arena = arena};
    uniform_texture(&uniforms, "u_from_below", from_below->depth, SAMPLER_NEAREST);
    uniform_texture(&uniforms, "u_from_above", from_above->depth, SAMPLER_NEAREST);
    uniform_vec2(&uniforms, "u_below_to_height",
                 (vec2s){{1 - below.near / below.far, below.near / below.far}});
    draw_fullscreen(gpu, program_get(gpu, &caster_heights_source), &uniforms);
    read_heights(heights, arena, &field);
    target_release(heights);
    target_release(from_below);
    target_release(from_above);
    return field;
}
