#include "world/placement.h"

#include <cglm/struct.h>

#include "base/limit.h"
#include "world/objects.h"
#include "world/sprites.h"
#include "world/transform.h"

// Past this, squares of distances overflow a float.
#define WORLD_RADIUS 1e15f

typedef struct {
    FrameContext *context;
    const FogOfWar *fog;
    Placement *placement;
    bool is_measuring;
    bool lists_named;
    bool failed;
} Placer;

// One copy of an object: what the objects and instances above it have made of it.
typedef struct {
    PreciseMatrix transform;
    vec4s tint;
    const Owner *owner; // of the loaded object, unless an instance above has a name or an id
    vec2s texture_offset;
} Copy;

static bool is_in_world(Bounds bounds)
{
    for (int axis = 0; axis < 3; axis++)
        if (!(fabsf(bounds.min.raw[axis]) < WORLD_RADIUS && fabsf(bounds.max.raw[axis]) < WORLD_RADIUS))
            return false;
    return true;
}

// The noise is fixed to the object, so that it moves and turns with it.
static const DissolveSpace *dissolve_space(Arena *arena, const SceneDissolve *dissolve, const mat4s *matrix,
                                           const Item *items, size_t count)
{
    mat4s axes = *matrix;
    float longest = 0;
    for (int axis = 0; axis < 4; axis++) {
        vec3s along = glms_vec3_normalize(axis < 3 ? glms_vec3(matrix->col[axis]) : dissolve->direction);
        float low = INFINITY, high = -INFINITY;
        for (const Item *item = items; item < items + count; item++) {
            low = fminf(low, -item_reach(item, glms_vec3_negate(along)));
            high = fmaxf(high, item_reach(item, along));
        }
        if (axis < 3) {
            longest = MAX(longest, high - low);
            axes.col[axis] = glms_vec4(along, -glms_vec3_dot(along, glms_vec3(matrix->col[3])));
        } else {
            axes.col[3] = glms_vec4_scale(glms_vec4(along, -low), high > low ? 1 / (high - low) : 0);
        }
    }
    DissolveSpace *space = ARENA_NEW(arena, DissolveSpace, 1);
    space->sweep = axes.col[3];
    space->world_to_noise =
        glms_mat4_scale(glms_mat4_transpose(axes), 1 / MAX(longest * dissolve->noise_size, 1e-9f));
    return space;
}

// The loaded owners from `inner` up to `outer` again, with `stand_in` in place of `outer`.
static const Owner *rehung(const Owner *inner, const Owner *outer, const Owner *stand_in, Arena *arena)
{
    if (inner == outer)
        return stand_in;
    if (stand_in == outer)
        return inner;
    Owner *owner = arena_copy(arena, inner, sizeof *inner);
    owner->parent = rehung(inner->parent, outer, stand_in, arena);
    owner->id = owner->has_own_id ? owner->id : owner->parent->id;
    return owner;
}

static void place_parts(Placer *placer, const LoadedObject *loaded, const Copy *copy)
{
    vec4s tint = copy->tint;
    FrameContext *context = placer->context;
    ItemList *items = &placer->placement->items;
    Item *first = items->items + items->count;
    for (const Part *part = loaded->parts.items; part < loaded->parts.items + loaded->parts.count; part++) {
        const ItemMaterial *material =
            tint.w < 1 && part->translucent_material ? part->translucent_material : part->material;
        const Geometry *geometry = part->geometry;
        // A part that dissolves in must have its place in the frame.
        placer->placement->is_unlike_measured |= part->may_reappear;
        if (bounds_is_empty(geometry->bounds) ||
            (part->is_dissolved && !(placer->is_measuring && part->may_reappear)))
            continue;
        Item item = {.color = glms_vec4_mul(part->color, tint),
                     .texture_offset = copy->texture_offset,
                     .geometry = geometry,
                     .material = material,
                     .owner = rehung(part->owner, &loaded->owner, copy->owner, context->arena),
                     .is_invisible = part->is_invisible,
                     .model = loaded->model ? loaded->model->model : NULL,
                     .part = (uint32_t)(part - loaded->parts.items)};
        item.ignores_fog_of_war = item.owner->ignores_fog_of_war;
        bool is_invisible = material->pbr.alpha_mode == ALPHA_BLEND && item.color.w == 0;
        item.casts_shadow = material->cast_shadow && !is_invisible &&
                            (geometry->is_shape || geometry->mesh->topology == TOPOLOGY_TRIANGLES);
        PreciseMatrix transform =
            loaded->model ? precise_mul(&copy->transform, &part->transform) : copy->transform;
        item.matrix = transform.matrix;
        item.remainder = transform.remainder;
        item.bounds = item_is_unturned_sprite(&item) ? sprite_bounds(&item)
                                                     : bounds_transform(geometry->bounds, &item.matrix);
        item.is_mirrored = glms_mat3_det(glms_mat4_pick3(item.matrix)) < 0;
        if (!is_in_world(item.bounds)) {
            placer->failed =
                !problem_at(context->problem, loaded->owner.object->origin.pointer,
                            "its transform takes it more than %g m from the origin", WORLD_RADIUS);
            return;
        }
        const MaterialHooks *hooks = material->hooks;
        placer->placement->is_unlike_measured |=
            hooks && hooks->code->displaces && hooks->code->reads_time && hooks->time != 0;
        item.index = (uint32_t)items->count;
        items->items[items->count++] = item;
    }
    Item *end = items->items + items->count;
    const Item *last_dissolving = NULL;
    for (Item *item = first; item < end; item++) {
        const SceneDissolve *dissolve = &item->material->dissolve;
        if (!item->material->has_dissolve)
            continue;
        const SceneDissolve *last = last_dissolving ? &last_dissolving->material->dissolve : NULL;
        bool is_shared = last && last->noise_size == dissolve->noise_size &&
                         glms_vec3_eqv(last->direction, dissolve->direction);
        item->dissolve = is_shared ? last_dissolving->dissolve
                                   : dissolve_space(context->arena, dissolve, &copy->transform.matrix, first,
                                                    (size_t)(end - first));
        last_dissolving = item;
    }
}

static Light place_light(const PosedLight *posed, const mat4s *to_world, float normalizing_scale)
{
    mat4s matrix = glms_mat4_mul(*to_world, posed->matrix);
    // glTF's lux and candela light a white surface by 1/pi of their value. A normalized model's lamps are
    // nearer or further than they were built, and keep the look that they had.
    float gain = GLM_1_PIf * (posed->type == LIGHT_DIRECTIONAL ? 1 : normalizing_scale * normalizing_scale);
    return (Light){
        .type = posed->type,
        .light = glms_vec3_scale(posed->color, gain),
        .position = glms_vec3(matrix.col[3]),
        .direction = glms_vec3_normalize(glms_vec3_negate(glms_vec3(matrix.col[2]))),
        .range = posed->range * normalizing_scale,
        .inner_angle = posed->inner_angle,
        .outer_angle = posed->outer_angle,
    };
}

static void place_lights_and_cameras(Placer *placer, const LoadedObject *loaded, const mat4s *matrix)
{
    FrameContext *context = placer->context;
    Placement *placement = placer->placement;
    const LoadedModel *model = loaded->model;
    const Pose *pose = &model->pose;
    mat4s to_world = glms_mat4_mul(*matrix, model->normalization.matrix);
    placement->is_unlike_measured |= !model->is_at_measuring_time;
    Place place = {context->problem, loaded->owner.object->model.pointer, NULL};
    if (!limit_allows(LIMIT_LIGHTS, (double)(placement->lights.count + pose->lights.count), place)) {
        placer->failed = true;
        return;
    }
    for (size_t i = 0; i < pose->lights.count; i++)
        *LIST_PUSH(context->arena, &placement->lights) =
            place_light(&pose->lights.items[i], &to_world, model->normalization.matrix.m00);
    if (placement->camera_model || pose->cameras.count == 0)
        return;
    placement->camera_model = model->model;
    for (size_t i = 0; i < pose->cameras.count; i++) {
        PosedCamera camera = pose->cameras.items[i];
        float scale = glms_vec3_norm(glms_vec3(to_world.col[1]));
        camera.matrix = glms_mat4_mul(to_world, camera.matrix);
        camera.view_height *= scale;
        camera.near *= scale;
        camera.far *= scale;
        *LIST_PUSH(context->arena, &placement->cameras) = camera;
    }
}

static void place_list(Placer *placer, LoadedObjects objects, const Copy *parent);

// A hidden object takes its children with it. A group is not itself hidden: each child goes by its own
// origin.
static void place_once(Placer *placer, const LoadedObject *loaded, const Copy *copy)
{
    const mat4s *matrix = &copy->transform.matrix;
    bool is_group = loaded->parts.count == 0 && !loaded->model;
    if (!is_group && fog_hides(placer->fog, loaded->owner.hide_in_fog, glms_vec3(matrix->col[3])))
        return;
    size_t first_item = placer->placement->items.count;
    place_parts(placer, loaded, copy);
    if (loaded->model && !placer->failed)
        place_lights_and_cameras(placer, loaded, matrix);
    place_list(placer, loaded->children, copy);
    // An instance is an owner of its own, inside its object.
    for (const Owner *owner = copy->owner;
         placer->lists_named && owner && owner->object == loaded->owner.object; owner = owner->parent)
        if (owner->name)
            *LIST_PUSH(placer->context->arena, &placer->placement->named) =
                (NamedCopy){owner->name, *matrix, first_item, placer->placement->items.count};
}

static PreciseMatrix placed_by(const Copy *outer, const Transform *transform)
{
    return precise_mul(&outer->transform, &(PreciseMatrix){.matrix = transform_matrix(transform)});
}

static void place_list(Placer *placer, LoadedObjects objects, const Copy *parent)
{
    Arena *arena = placer->context->arena;
    for (size_t index = 0; index < objects.count && !placer->failed; index++) {
        const LoadedObject *loaded = &objects.items[index];
        const SceneObject *object = loaded->owner.object;
        Copy whole = {placed_by(parent, &object->transform), parent->tint,
                      rehung(&loaded->owner, loaded->owner.parent, parent->owner, arena),
                      parent->texture_offset};
        if (!GIVEN(object, instances))
            place_once(placer, loaded, &whole);
        for (size_t i = 0; i < object->instances.count && !placer->failed; i++) {
            const SceneInstance *instance = &object->instances.items[i];
            Copy copy = {
                placed_by(&whole, &instance->transform),
                GIVEN(instance, color) ? glms_vec4_mul(whole.tint, color_linear(instance->color))
                                       : whole.tint,
                owner_within(whole.owner, instance->name, GIVEN(instance, id) ? &instance->id : NULL, arena),
                glms_vec2_add(whole.texture_offset, instance->texture_offset)};
            place_once(placer, loaded, &copy);
        }
    }
}

static void list_name(const char *name, StringList *names, Arena *arena)
{
    if (name)
        *LIST_PUSH(arena, names) = name;
}

static void list_names(SceneObjectList objects, StringList *names, Arena *arena)
{
    for (const SceneObject *object = objects.items; object < objects.items + objects.count; object++) {
        list_name(object->name, names, arena);
        for (size_t i = 0; i < object->instances.count; i++)
            list_name(object->instances.items[i].name, names, arena);
        for (size_t i = 0; i < object->nodes.count; i++)
            list_name(((const SceneNode *)object->nodes.items[i].value)->name, names, arena);
        list_names(object->children, names, arena);
    }
}

bool place_objects(FrameContext *context, const Scene *scene, float time, const FogOfWar *fog,
                   Placement *placement)
{
    LoadedObjects objects;
    size_t item_count;
    if (!objects_load(context, scene, time, &objects, &item_count))
        return false;
    *placement = (Placement){.items.items = ARENA_NEW(context->arena, Item, item_count)};
    list_names(scene->objects, &placement->names, context->arena);
    Placer placer = {.context = context, .fog = fog, .placement = placement, .is_measuring = isnan(time)};
    for (size_t i = 0; i < scene->decals.count; i++)
        placer.lists_named |= scene->decals.items[i].object != NULL;
    place_list(&placer, objects, &(Copy){.transform.matrix = glms_mat4_identity(), .tint = glms_vec4_one()});
    return !placer.failed;
}
