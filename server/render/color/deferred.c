#include "render/color/deferred.h"

#include <cglm/struct/vec3.h>

#include "gpu/draw.h"

// Fewer triangles are large ones, which gain nothing. More would take too much memory to list, and
// their numbers would not fit in a sample.
enum { LEAST_TRIANGLES = 400, MOST_TRIANGLES = 250000 };
// What a curved shape counts for, whatever detail the view gives it.
enum { CURVED_SHAPE_TRIANGLES = 500 };
// A plainer item with fewer has large ones, which its own short program shades for less.
enum { LEAST_PLAINER_TRIANGLES = 100 };

static const ProgramSource NUMBERING = {.vertex = "surface/deferred/numbers.vert",
                                        .fragment = "surface/deferred/numbers.frag"};

// Items that can be deferred together.
typedef struct {
    struct {
        const MaterialShader *shader; // NULL: all that have only BASIC_SWITCHES, and no maps
    } key;
    size_t first_item;
    uint32_t switches;        // of any of them
    double triangles;         // roughly, in any view
    size_t triangles_in_view; // exactly, in this one
    float greatest_size;
    bool has_uv_offset;
} Group;

// Only a whole triangle can have a number, so nothing may cut it.
static bool can_defer(const Item *item, const MaterialKey *key)
{
    uint32_t needed = SWITCH_BIT(HAS_AREA) | SWITCH_BIT(LIT),
             cuts = SWITCH_BIT(ALPHA_MASK) | SWITCH_BIT(DISSOLVE);
    return (key->switches & (needed | cuts)) == needed && !key->hooks && item->material->is_seen &&
           !item_increments_stencil(item) && !item->has_decals;
}

static bool is_basic(const Item *item, const MaterialKey *key)
{
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (key->slots[slot].source)
            return false;
    return !(key->switches & ~BASIC_SWITCHES) && item->material->receive_shadow;
}

static Group *group_of(const Stage *stage, size_t index)
{
    const Item *item = &stage->world->items.items[index];
    const MaterialShader *shader = stage->materials[index];
    Group wanted = {.key = {is_basic(item, &shader->whole) ? NULL : shader}};
    return can_defer(item, &shader->whole) ? INTERN(stage->context->values, Group, &wanted.key) : NULL;
}

// Vertices that no triangle uses are listed too, so they count.
static double triangles_in_any_view(const Geometry *geometry)
{
    bool is_curved = geometry->is_shape && geometry->shape != SHAPE_BOX && !geometry->is_flat;
    return is_curved || geometry->line
               ? CURVED_SHAPE_TRIANGLES
               : (double)MAX(geometry->mesh->index_count, geometry->mesh->vertex_count) / 3;
}

static float size_of(const Item *item)
{
    return glms_vec3_norm(bounds_size(item->bounds));
}

static void add_to_group(const Stage *stage, size_t index, Group *group)
{
    const Item *item = &stage->world->items.items[index];
    group->first_item = group->switches ? group->first_item : index;
    group->switches |= stage->materials[index]->whole.switches;
    group->triangles += triangles_in_any_view(item->geometry);
    group->triangles_in_view += item->is_in_view ? stage->meshes[index]->mesh->index_count / 3 : 0;
    group->has_uv_offset |= item->material->layers & LAYER_UV_TRANSFORM;
    group->greatest_size = MAX(group->greatest_size, size_of(item));
}

static bool can_list(const Group *group)
{
    return MAX(group->triangles, (double)group->triangles_in_view) <= MOST_TRIANGLES;
}

// The one with the most triangles, or NULL if none is worth it. `groups` gets each item's.
static const Group *choose_group(const Stage *stage, Group **groups)
{
    ItemList items = stage->world->items;
    const Group *best = NULL;
    for (size_t i = 0; i < items.count; i++) {
        bool repeats = i > 0 && stage->materials[i] == stage->materials[i - 1] &&
                       items.items[i].has_decals == items.items[i - 1].has_decals;
        Group *group = groups[i] = repeats ? groups[i - 1] : group_of(stage, i);
        if (!group)
            continue;
        add_to_group(stage, i, group);
        best = !best || group->triangles > best->triangles ? group : best;
    }
    return best && best->triangles >= LEAST_TRIANGLES && can_list(best) ? best : NULL;
}

static KeyedMaterial material_at(const Stage *stage, size_t index)
{
    return (KeyedMaterial){stage->world->items.items[index].material, &stage->materials[index]->whole};
}

// What a deferrable item lacks of the group's material, or 0 if it is better drawn apart. The group's long
// program would cost more than it saves on an item that covers far more pixels than the group does.
static Lacks lacks_in_group(const Stage *stage, size_t index, const Group *group)
{
    const Item *item = &stage->world->items.items[index];
    bool gains = triangles_in_any_view(item->geometry) >= LEAST_PLAINER_TRIANGLES &&
                 size_of(item) <= 2 * group->greatest_size;
    return gains ? plainer_by(material_at(stage, index), material_at(stage, group->first_item)) : 0;
}

// Lists the chosen group's items, and the plainer ones if there is room for them all. Returns that whole.
static Group enter_items(const Stage *stage, Group *const *groups, const Group *chosen, TableEntry *entries)
{
    size_t count = stage->world->items.count;
    Group whole = *chosen;
    for (size_t i = 0; i < count; i++) {
        entries[i].lacks = groups[i] && groups[i] != chosen ? lacks_in_group(stage, i, chosen) : 0;
        if (entries[i].lacks)
            add_to_group(stage, i, &whole);
    }
    for (size_t i = 0; i < count; i++)
        entries[i].is_listed = groups[i] == chosen || (entries[i].lacks && can_list(&whole));
    return can_list(&whole) ? whole : *chosen;
}

static RecordLayout layout_of(const MaterialKey *key, bool has_uv_offset)
{
    RecordLayout layout = {.has_tangents = key->switches & SWITCH_BIT(HAS_TANGENTS),
                           .has_colors = key->switches & SWITCH_BIT(HAS_COLORS),
                           .has_uvs = {key->switches & SWITCH_BIT(HAS_UV0)}};
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        layout.has_uvs[key->slots[slot].uv_set] |= key->slots[slot].source != 0;
        layout.has_uv_offset |= has_uv_offset && key->slots[slot].is_transformed;
    }
    return layout;
}

DeferredPlan deferred_plan(const Painter *painter, const ProgramSource *unpacking)
{
    const Stage *stage = painter->stage;
    const World *world = stage->world;
    Arena *arena = stage->context->arena;
    if (!painter->is_packed || world->canvas.supersampling > 1 || stage->photo_cut ||
        world->scene->lighting == LIGHTING_TRACED)
        return (DeferredPlan){0};
    Group **groups = ARENA_NEW(arena, Group *, world->items.count);
    const Group *chosen = choose_group(stage, groups);
    if (!chosen)
        return (DeferredPlan){0};
    TableEntry *entries = ARENA_NEW(arena, TableEntry, world->items.count);
    Group group = enter_items(stage, groups, chosen, entries);

    ItemDraw draw = {.uniforms = stage_uniforms(stage)};
    painter_choose(painter, &world->items.items[group.first_item], PAINT_SURFACE, &draw);
    const MaterialShader *material = stage->materials[group.first_item];
    SurfaceKey key = {draw.shader, material->whole};
    key.material.switches = group.switches | SWITCH_BIT(HAS_NORMALS) | SWITCH_BIT(DOUBLE_SIDED);
    ProgramSource surface = surface_source(&key, arena);
    DeferredPlan plan = {
        .entries = entries,
        .layout = layout_of(&key.material, group.has_uv_offset),
        .resolve = {.fragment = "surface/deferred/resolve.frag", .generated = surface.generated},
        .material = &material->uniforms};
    bool has_others = false;
    for (size_t i = 0; i < world->items.count; i++)
        has_others |= !entries[i].is_listed && world->items.items[i].material->is_seen;
    plan.resolve.defines =
        arena_printf(arena, "%s%s%s%s%s%s", unpacking->defines, surface.defines,
                     record_defines(plan.layout, arena), has_others ? "#define BESIDE_COLORS\n" : "",
                     group.triangles > chosen->triangles ? "#define SOME_ARE_PLAINER\n" : "",
                     world->view.orthographic ? "#define ORTHOGRAPHIC\n" : "");
    return plan;
}

void deferred_want_programs(const DeferredPlan *plan, const Painter *painter, WantedPrograms *wanted)
{
    if (!plan->entries)
        return;
    programs_want(painter->stage, &NUMBERING, 0, wanted);
    programs_want(painter->stage, &plan->resolve, painter->lit_program_cost, wanted);
}

TriangleTable deferred_prepare(const DeferredPlan *plan, const Painter *painter,
                               const TriangleListing *listing, Unpacking *unpacking, Uniforms *uniforms)
{
    const Stage *stage = painter->stage;
    if (!plan->entries) {
        unpacking->holdings = canvas_holdings(stage);
        return (TriangleTable){0};
    }
    TriangleTable table = triangle_table_finish(listing, &unpacking->holdings);
    unpacking->programs[HOLDS_TRIANGLE_NUMBERS] = program_get(stage->gpu, &plan->resolve);
    uniforms_add(uniforms, painter->uniforms);
    uniforms_add(uniforms, plan->material);
    uniform_texture(uniforms, "u_records", table.records->color, SAMPLER_NEAREST);
    uniform_vec4(uniforms, "u_viewer", viewer_of(&stage->world->view, &stage->world->view));
    return table;
}

static bool have_same_pipeline(const Item *a, const Item *b)
{
    Pipeline first = item_pipeline(a, false), second = item_pipeline(b, false);
    return pipelines_are_equal(&first, &second);
}

void deferred_draw(const Stage *stage, const TriangleTable *table, const Tile *tile, ItemRange range)
{
    const Item *items = stage->world->items.items;
    const Program *program = program_get(stage->gpu, &NUMBERING);
    View guarded = start_guard_band(stage, tile->view);
    mat4s clip = view_clip_matrix(&guarded, stage->world->view.position, true);
    Uniforms uniforms = stage_uniforms(stage);
    uniform_mat4(&uniforms, "u_clip", &clip);
    uniform_texture(&uniforms, "u_corners", table->corners->color, SAMPLER_NEAREST);
    for (size_t first = range.first, end = first; first < range.end; first = end) {
        while (end < range.end && have_same_pipeline(&items[first], &items[end]))
            end++;
        Pipeline pipeline = item_pipeline(&items[first], false);
        draw_triangles(stage->gpu, program, &uniforms, &pipeline, table->firsts[first],
                       table->firsts[end] - table->firsts[first]);
    }
    target_viewport((PixelRect){0, 0, tile->view.width, tile->view.height});
}
