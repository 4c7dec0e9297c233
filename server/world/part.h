// A mesh with its material, in its object's space. Each instance of the object makes an item of it.
#pragma once

#include "model/precise.h"
#include "world/item.h"

typedef struct {
    PreciseMatrix transform;
    vec4s color;
    const Geometry *geometry;
    const ItemMaterial *material;
    const ItemMaterial *translucent_material; // for an instance whose colour is; NULL if none is
    const Owner *owner;                       // its object's, or that of a node inside it
    bool is_invisible;                        // a model's part that is clear at all times
    bool is_dissolved;                        // wholly, at this moment
    bool may_reappear;                        // from that, by an animation
} Part;

typedef LIST_OF(Part) PartList;

// What an object settles for all of its parts.
typedef struct {
    const Scene *scene;
    const Owner *owner;
    MaterialSource material; // with the keys that objects inherit
    bool has_translucent_instance;
} PartSetting;

// Gives the part its materials and its colour.
bool part_resolve(FrameContext *context, const PartSetting *setting, MaterialSource source, Part *part);

// Moves its geometry, if its material has a hook for that.
bool part_displace(FrameContext *context, Part *part);
