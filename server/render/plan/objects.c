#include "render/plan/objects.h"

#include <string.h>

#include <cglm/struct.h>

#include "base/limit.h"
#include "render/plan/shapes.h"

// What an object passes down to its children.
typedef struct {
    const ObjectNode *parent;
    int id;
    double copies; // how many times the instances above repeat it
    bool is_visible, is_translucent;
} Inherited;

typedef struct {
    RenderContext *context;
    float time;
    Geometry *shapes[SHAPE_COUNT];
    const Surface *last_surface;
    double item_count, placement_count, triangle_count;
    bool is_over_limit;
} Loader;

// The nearest object at or above the node that gives the key decides; with none, the fallback does.
#define INHERITED(node, member, fallback) inherited_flag(node, offsetof(SceneObject, member), fallback)

static bool inherited_flag(const ObjectNode *node, size_t offset, bool fallback)
{
    for (; node; node = node->parent)
        if (origin_has(&node->object->origin, offset))
            return *(const bool *)((const char *)node->object + offset);
    return fallback;
}

// Neighbours in the list often differ only in colour. Sharing their surface lets them share a draw.
static const Surface *finish_surface(Loader *loader, const ObjectNode *node, Surface *surface)
{
    surface->cast_shadow = INHERITED(node, cast_shadow, surface->cast_shadow);
    surface->receive_shadow = INHERITED(node, receive_shadow, surface->receive_shadow);
    surface->receive_decals = INHERITED(node, receive_decals, surface->receive_decals);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference costs only a draw call
    if (!loader->last_surface || memcmp(loader->last_surface, surface, sizeof *surface) != 0)
        loader->last_surface = arena_copy(loader->context->arena, surface, sizeof *surface);
    return loader->last_surface;
}

static bool has_translucent_vertex(const Mesh *mesh)
{
    for (size_t i = 0; mesh && mesh->colors && i < mesh->vertex_count; i++)
        if (mesh->colors[i * 4 + 3] < 1)
            return true;
    return false;
}

static Geometry *shape_without_detail(Loader *loader, Shape shape)
{
    if (!loader->shapes[shape]) {
        loader->shapes[shape] = ARENA_NEW(loader->context->arena, Geometry, 1);
        *loader->shapes[shape] = (Geometry){.is_shape = true, .shape = shape};
    }
    return loader->shapes[shape];
}

static void load_single_part(Loader *loader, LoadedObject *loaded, bool is_translucent)
{
    const SceneObject *object = loaded->node.object;
    Arena *arena = loader->context->arena;
    bool is_shape = GIVEN(object, shape);
    Part part = {.matrix = glms_mat4_identity()};
    part.geometry = is_shape ? shape_without_detail(loader, object->shape)
                             : geometry_of_inline_mesh(arena, &object->mesh);
    part.bounds = is_shape ? shape_bounds(object->shape) : part.geometry->mesh->bounds;
    SurfaceSource source = {
        .layers = {&object->material},
        .is_translucent = is_translucent || has_translucent_vertex(part.geometry->mesh),
        .is_shape = is_shape,
    };
    Surface surface;
    if (!surface_resolve(loader->context, &source, &surface, &part.color))
        return;
    part.surface = finish_surface(loader, &loaded->node, &surface);
    loaded->parts.items = arena_copy(arena, &part, sizeof part);
    loaded->parts.count = 1;
}

// Each of the model's materials is resolved when a part first uses it.
static void load_model_parts(Loader *loader, LoadedObject *loaded, bool is_translucent)
{
    RenderContext *context = loader->context;
    const SceneObject *object = loaded->node.object;
    ModelParts model;
    if (!model_parts_load(context, object, loader->time, &model))
        return;
    loaded->model = model.loaded;
    const Pose *pose = &model.loaded->pose;
    Part *by_material = ARENA_NEW(context->arena, Part, model.asset.model->materials.count + 1);
    loaded->parts.items = ARENA_NEW(context->arena, Part, pose->parts.count);
    for (const PosedPart *posed = pose->parts.items; posed < pose->parts.items + pose->parts.count; posed++) {
        Part *part = &by_material[posed->material + 1];
        if (!part->surface) {
            SurfaceSource source = {
                .model = &model.asset,
                .model_material = posed->material,
                .layers = {&object->material, posed->material < 0 ? NULL : model.overrides[posed->material]},
                .is_translucent = is_translucent,
            };
            Surface surface;
            if (!surface_resolve(context, &source, &surface, &part->color))
                return;
            part->surface = finish_surface(loader, &loaded->node, &surface);
        }
        part->matrix = glms_mat4_mul(model.loaded->normalization, posed->matrix);
        part->bounds = posed->mesh->bounds;
        part->geometry = model_parts_geometry(context, &model, posed);
        loaded->parts.items[loaded->parts.count++] = *part;
    }
}

static void count_copies(Loader *loader, const LoadedObject *loaded, double copies)
{
    loader->item_count += copies * (double)loaded->parts.count;
    loader->placement_count += copies;
    for (size_t i = 0; i < loaded->parts.count; i++) {
        const Mesh *mesh = loaded->parts.items[i].geometry->mesh;
        loader->triangle_count += mesh ? copies * ceil((double)mesh->index_count / 3) : 0;
    }
    Place place = {loader->context->problem, loaded->node.object->origin.pointer, NULL};
    // Groups draw nothing, but walking through them takes time, so they may be only a few times as many.
    double instances = MAX(loader->item_count, ceil(loader->placement_count / 4));
    loader->is_over_limit = !limit_allows(LIMIT_INSTANCES, instances, place) ||
                            !limit_allows(LIMIT_TRIANGLES, loader->triangle_count, place);
}

static Inherited inherit(Inherited above, const SceneObject *object)
{
    above.id = GIVEN(object, id) ? object->id : above.id;
    above.is_visible = above.is_visible && object->visible;
    above.copies *= GIVEN(object, instances) ? (double)object->instances.count : 1;
    for (size_t i = 0; i < object->instances.count; i++)
        above.is_translucent |=
            GIVEN(&object->instances.items[i], color) && object->instances.items[i].color.a < 1;
    return above;
}

static LoadedObjects load_list(Loader *loader, SceneObjectList objects, Inherited above)
{
    LoadedObjects list = {.items = ARENA_NEW(loader->context->arena, LoadedObject, objects.count)};
    for (size_t i = 0; i < objects.count && !loader->is_over_limit; i++) {
        const SceneObject *object = &objects.items[i];
        if (!above.parent)
            above.id = (int)i + 1;
        Inherited own = inherit(above, object);
        if (!own.is_visible)
            continue;
        LoadedObject *loaded = &list.items[list.count++];
        loaded->node = (ObjectNode){object, above.parent, own.id,
                                    object->hide_in_fog || (above.parent && above.parent->hide_in_fog)};
        if (object->model.reference)
            load_model_parts(loader, loaded, own.is_translucent);
        else if (GIVEN(object, shape) || GIVEN(object, mesh))
            load_single_part(loader, loaded, own.is_translucent);
        count_copies(loader, loaded, own.copies);
        own.parent = &loaded->node;
        loaded->children = load_list(loader, object->children, own);
    }
    return list;
}

bool objects_load(RenderContext *context, const Scene *scene, LoadedObjects *objects, size_t *item_count)
{
    size_t earlier_errors = context->problem->error_total;
    Loader loader = {.context = context, .time = scene->time};
    *objects = load_list(&loader, scene->objects, (Inherited){.copies = 1, .is_visible = true});
    if (context->problem->error_total > earlier_errors)
        return false;
    *item_count = (size_t)loader.item_count;
    return true;
}
