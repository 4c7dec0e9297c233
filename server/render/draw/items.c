#include "render/draw/items.h"

#include <cglm/struct.h>

#include "gpu/draw.h"
#include "gpu/target.h"
#include "render/draw/photo_cut.h"

// A step of polygon offset: enough to cover vertices snapping to 1/256 of a pixel, and rounding.
#define LAYER_SLOPE (1.0f / 32)
#define LAYER_UNITS 24.0f

enum { GUARD_PIXELS = 256 };

ItemRange all_items(const Stage *stage)
{
    return (ItemRange){0, stage->world->items.count};
}

void item_draw_no_color(ItemDraw *draw)
{
    draw->shader = (PassShader){.fragment = "surface/geometry.frag"};
    draw->needs_whole_material = false;
    draw->pipeline.keeps_color = true;
    uniform_float(&draw->uniforms, "u_least_alpha", 0);
}

static StencilState stencil_state(const SceneStencil *stencil)
{
    static const GLenum comparisons[] = {
        [COMPARE_NEVER] = GL_NEVER,        [COMPARE_LESS] = GL_LESS,
        [COMPARE_LESS_EQUAL] = GL_LEQUAL,  [COMPARE_EQUAL] = GL_EQUAL,
        [COMPARE_NOT_EQUAL] = GL_NOTEQUAL, [COMPARE_GREATER_EQUAL] = GL_GEQUAL,
        [COMPARE_GREATER] = GL_GREATER,    [COMPARE_ALWAYS] = GL_ALWAYS,
    };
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
    return (StencilState){.compare = comparisons[stencil->compare],
                          .ref = stencil->ref,
                          .read_mask = stencil->read_mask,
                          .write_mask = stencil->write_mask,
                          .fail = operations[stencil->fail],
                          .depth_fail = operations[stencil->depth_fail],
                          .pass = operations[stencil->pass]};
}

Pipeline item_pipeline(const Item *item, bool is_shadow_map)
{
    const ItemMaterial *material = item->material;
    bool shows_back = material->pbr.double_sided || (is_shadow_map && !item->geometry->is_solid);
    Pipeline pipeline = {.is_mirrored = item->is_mirrored, .culled = shows_back ? 0 : GL_BACK};
    if (is_shadow_map) {
        pipeline.depth_compare = GL_LESS;
        return pipeline;
    }
    // A catcher usually lies in the plane of a floor or an occluder, whatever their meshes are.
    float layer = (float)(item->layer + material->is_catcher);
    pipeline.offset_slope = LAYER_SLOPE * layer;
    pipeline.offset_units = LAYER_UNITS * layer;
    pipeline.depth_compare = !material->depth_test ? GL_ALWAYS : item->loses_ties ? GL_GREATER : GL_GEQUAL;
    pipeline.keeps_depth = !material->depth_write;
    if (material->has_stencil)
        pipeline.stencil = stencil_state(&material->stencil);
    return pipeline;
}

static size_t index_of(const ItemPass *pass, const Item *item)
{
    return (size_t)(item - pass->stage->world->items.items);
}

static SurfaceKey choose(const ItemPass *pass, const Item *item, int variant, Arena *arena, ItemDraw *draw)
{
    *draw = (ItemDraw){.pipeline = item_pipeline(item, pass->is_shadow_map), .uniforms.arena = arena};
    pass->choose(pass, item, variant, draw);
    if (!pass->is_shadow_map)
        draw->shader.defines[PHOTO_CUT_DEFINES] =
            photo_cut_choose(pass->stage, item, pass->is_multisampled, &draw->uniforms);
    const MaterialShader *material = pass->stage->materials[index_of(pass, item)];
    SurfaceKey key = {draw->shader, draw->needs_whole_material ? material->whole : material->outline};
    if (pass->is_multisampled)
        material_key_smooth_cutouts(&key.material);
    return key;
}

static int variant_of(const ItemPass *pass, const Item *item)
{
    return pass->variant ? pass->variant(pass, item) : 1;
}

// Whether a pass has no reason to tell them apart, but for their meshes.
static bool look_alike(const ItemPass *pass, const Item *a, const Item *b)
{
    const MaterialShader *const *materials = pass->stage->materials;
    return materials[index_of(pass, a)] == materials[index_of(pass, b)] && a->dissolve == b->dissolve &&
           a->geometry->is_solid == b->geometry->is_solid && a->is_mirrored == b->is_mirrored &&
           a->loses_ties == b->loses_ties && a->layer == b->layer;
}

void items_want_programs(const ItemPass *pass, ItemRange range, WantedPrograms *wanted)
{
    const Item *items = pass->stage->world->items.items, *last = NULL;
    Arena scratch = {0};
    int last_variant = 0;
    for (const Item *item = items + range.first; item < items + range.end; item++) {
        int variant = variant_of(pass, item);
        if (!variant || (variant == last_variant && look_alike(pass, item, last)))
            continue;
        ItemDraw draw;
        SurfaceKey key = choose(pass, item, variant, &scratch, &draw);
        programs_want_surface(pass->stage, &key, MAX(draw.program_cost, SMALL_PROGRAM_COST), wanted);
        last = item;
        last_variant = variant;
    }
    arena_free(&scratch);
}

View start_guard_band(const Stage *stage, View view)
{
    int most = stage->gpu->max_texture_size;
    int x = MIN(GUARD_PIXELS, (most - view.width) / 2), y = MIN(GUARD_PIXELS, (most - view.height) / 2);
    view.width += 2 * x;
    view.height += 2 * y;
    view.center = glms_vec2_add(view.center, (vec2s){{(float)x, (float)y}});
    target_viewport((PixelRect){-x, -y, view.width, view.height});
    return view;
}

// One call of items_draw().
typedef struct {
    const ItemPass *pass;
    Frustum frustum;
    float pixel_scale; // the target's pixels for each of the output's
    Arena scratch;
    Uniforms uniforms;
    Pipeline pipeline; // as it was last chosen
    bool can_draw;
} Drawing;

static bool stencil_does(const StencilState *stencil, GLenum operation)
{
    return stencil->pass == operation || stencil->fail == operation || stencil->depth_fail == operation;
}

// GL's increment stops at 255. With our own bit set meanwhile, that is 127. Its decrement needs the bit
// clear.
static bool needs_own_bit_set(const Pipeline *pipeline)
{
    return stencil_does(&pipeline->stencil, GL_INCR) && !stencil_does(&pipeline->stencil, GL_DECR);
}

bool item_increments_stencil(const Item *item)
{
    Pipeline pipeline = item_pipeline(item, false);
    return needs_own_bit_set(&pipeline);
}

static void change_pipeline(Drawing *drawing, Pipeline pipeline)
{
    if (needs_own_bit_set(&pipeline) != needs_own_bit_set(&drawing->pipeline))
        target_fill_stencil(needs_own_bit_set(&pipeline) ? STENCIL_OWN_BIT : 0, STENCIL_OWN_BIT);
    drawing->pipeline = pipeline;
    pipeline_apply(&pipeline);
}

static void change_state(Drawing *drawing, const Item *item, int variant)
{
    const ItemPass *pass = drawing->pass;
    const Stage *stage = pass->stage;
    ItemDraw draw;
    SurfaceKey key = choose(pass, item, variant, &drawing->scratch, &draw);
    const Program *program = surface_program(stage, &key);
    drawing->can_draw = program;
    if (!program)
        return;
    item_add_uniforms(item, stage->world->view.position, &draw.uniforms);
    const Uniforms *lists[] = {pass->uniforms[0],
                               pass->uniforms[1],
                               pass->uniforms[2],
                               &drawing->uniforms,
                               &stage->materials[index_of(pass, item)]->uniforms,
                               &draw.uniforms};
    uniforms_apply(stage->gpu, program, lists, COUNT_OF(lists));
    draw.pipeline.line_width = drawing->pixel_scale;
    change_pipeline(drawing, draw.pipeline);
}

// Items with no shortcut still share their draws.
static void draw_instances_of_pass(Drawing *drawing, size_t first, size_t count)
{
    const ItemPass *pass = drawing->pass;
    const Stage *stage = pass->stage;
    size_t waiting = first;
    for (size_t i = first; pass->shortcut && i < first + count; i++) {
        Arena scratch = {0};
        IndexList indices = pass->shortcut(pass, &stage->world->items.items[i], &scratch);
        if (indices.count) {
            draw_instances(stage->gpu, stage->meshes[i], waiting, i - waiting);
            draw_instance_by(stage->gpu, stage->meshes[i], i, indices.items, indices.count);
            waiting = i + 1;
        }
        arena_free(&scratch);
    }
    draw_instances(stage->gpu, stage->meshes[first], waiting, first + count - waiting);
}

// A blended item that shows both sides has its back drawn first, and is finished before the next begins.
static void draw_run(Drawing *drawing, size_t first, size_t count)
{
    const Stage *stage = drawing->pass->stage;
    Pipeline pipeline = drawing->pipeline;
    if (pipeline.culled || !stage->world->items.items[first].material->is_blended ||
        drawing->pass->is_shadow_map) {
        draw_instances_of_pass(drawing, first, count);
        return;
    }
    for (size_t half = 0; half < 2 * count; half++) {
        pipeline.culled = half % 2 ? GL_BACK : GL_FRONT;
        pipeline_apply(&pipeline);
        draw_instances(stage->gpu, stage->meshes[first], first + half / 2, 1);
    }
}

static int variant_in_view(const Drawing *drawing, const Item *item)
{
    return frustum_touches(&drawing->frustum, item->bounds) ? variant_of(drawing->pass, item) : 0;
}

vec4s viewer_of(const View *view, const View *eye)
{
    return eye->orthographic ? glms_vec4(glms_vec3_negate(view->forward), 0)
                             : glms_vec4(glms_vec3_sub(view->position, eye->position), 1);
}

static void add_view_uniforms(Drawing *drawing)
{
    const ItemPass *pass = drawing->pass;
    const View *eye = &pass->stage->world->view;
    View view = pass->is_shadow_map ? *pass->view : start_guard_band(pass->stage, *pass->view);
    mat4s clip = view_clip_matrix(&view, eye->position, !pass->is_shadow_map);
    uniform_mat4(&drawing->uniforms, "u_clip", &clip);
    uniform_vec4(&drawing->uniforms, "u_viewer", viewer_of(pass->is_shadow_map ? eye : pass->view, eye));
    uniform_vec3(&drawing->uniforms, "u_eye", eye->position);
    uniform_float(&drawing->uniforms, "u_pixel_scale", drawing->pixel_scale);
}

void items_draw(const ItemPass *pass, ItemRange range)
{
    const Stage *stage = pass->stage;
    const Item *items = stage->world->items.items, *last = NULL;
    Drawing drawing = {.pass = pass,
                       .frustum = view_frustum(pass->view),
                       .pixel_scale =
                           pass->is_shadow_map ? 1 : pass->view->focal.y / stage->world->view.focal.y};
    drawing.uniforms.arena = &drawing.scratch;
    add_view_uniforms(&drawing);
    int last_variant = 0;
    for (size_t index = range.first, count; index < range.end; index += count) {
        const Item *item = &items[index];
        int variant = variant_in_view(&drawing, item);
        count = 1;
        if (!variant)
            continue;
        while (index + count < range.end && stage->meshes[index + count] == stage->meshes[index] &&
               look_alike(pass, item, item + count) && variant_in_view(&drawing, item + count) == variant)
            count++;
        if (variant != last_variant || !look_alike(pass, item, last))
            change_state(&drawing, item, variant);
        if (drawing.can_draw)
            draw_run(&drawing, index, count);
        last = item;
        last_variant = variant;
    }
    change_pipeline(&drawing, (Pipeline){0});
    if (!pass->is_shadow_map)
        target_viewport((PixelRect){0, 0, pass->view->width, pass->view->height});
    arena_free(&drawing.scratch);
}
