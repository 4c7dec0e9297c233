// Loads what the scene's objects name: models, meshes and materials.
#pragma once

#include "render/plan/model_parts.h"
#include "render/plan/plan.h"

// A mesh with its surface, in its object's space.
typedef struct {
    mat4s matrix;
    vec4s color;
    Bounds bounds; // of the mesh, before the matrix
    Geometry *geometry;
    const Surface *surface;
} Part;

typedef struct LoadedObject LoadedObject;
typedef LIST_OF(LoadedObject) LoadedObjects;

struct LoadedObject {
    ObjectNode node;
    LIST_OF(Part) parts;
    const LoadedModel *model; // NULL without one
    LoadedObjects children;
};

// The objects at the scene's time. `item_count` is how many items they make with all their instances, which
// is within the limit. Reports every asset that is wrong, and not only the first.
bool objects_load(RenderContext *context, const Scene *scene, LoadedObjects *objects, size_t *item_count);
