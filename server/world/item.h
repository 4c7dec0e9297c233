// One mesh in one place: what the scene's objects, their instances and their models' parts all come to.
#pragma once

#include "world/geometry.h"
#include "world/materials.h"

// What an item belongs to: an object of the scene, or an instance or a node of it that has a name or an id.
// Through `parent` it belongs to those above too.
typedef struct Owner {
    const SceneObject *object;
    const struct Owner *parent;
    const char *name; // may be NULL
    int id;
    bool has_own_id; // or else its parent's
    bool ignores_fog_of_war;
    FogHiding hide_in_fog;
} Owner;

// The owner of an instance or a node: `outer` itself if both `name` and `id` are NULL.
const Owner *owner_within(const Owner *outer, const char *name, const int *id, Arena *arena);

// Where one instance of a dissolving object lies in the noise.
typedef struct {
    mat4s world_to_noise;
    vec4s sweep; // a plane that gives 0 where the sweep starts and 1 where it ends
} DissolveSpace;

typedef struct {
    mat4s matrix;
    vec3s remainder;      // what the matrix's translation lost in rounding, far from the origin
    vec4s color;          // the base colour: linear, with straight alpha
    vec2s texture_offset; // added to the material's own
    Bounds bounds;
    const Geometry *geometry;
    const ItemMaterial *material;
    const Owner *owner;
    const DissolveSpace *dissolve; // NULL unless its material dissolves
    const Model *model;            // NULL for a shape or a mesh
    uint32_t index;                // among all items, in the scene's order
    uint32_t part;                 // which of the model's
    bool is_invisible;             // clear at all times, so that a camera does not frame it
    bool is_mirrored, casts_shadow, ignores_fog_of_war;

    // Once the camera is placed:
    bool is_in_view;
    bool has_decals;
    bool loses_ties; // it is drawn after items that the scene lists after it
    uint8_t layer;   // how many earlier items lie in its plane, under it
} Item;

typedef LIST_OF(Item) ItemList;

// How far the item's geometry reaches along `direction`: the greatest dot product with any of its points.
float item_reach(const Item *item, vec3s direction);

// Of an item whose geometry is flat, to either side.
vec3s item_flat_normal(const Item *item);

bool item_is_glass(const Item *item);
bool item_is_catcher(const Item *item);

// Whether shadows can be seen on it, wherever the camera is.
bool item_shows_shadows(const Item *item);

Bounds items_bounds(ItemList items);
Bounds catcher_bounds(ItemList items); // of the shadow catchers alone
bool items_any(ItemList items, bool (*matches)(const Item *item));
