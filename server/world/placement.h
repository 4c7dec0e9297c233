// Places the scene's objects in the world, instance by instance, leaving out what the fog of war hides.
#pragma once

#include "world/fog_of_war.h"
#include "world/lighting.h"

// One copy of an object or an instance that has a name, and the items that it and its children make.
typedef struct {
    const char *name;
    mat4s matrix;
    size_t first_item, end_item;
} NamedCopy;

// What the scene's objects come to at one moment.
typedef struct {
    ItemList items;               // in the scene's order
    StringList names;             // of all objects, hidden ones too
    LIST_OF(NamedCopy) named;     // only if a decal rides on an object
    LightList lights;             // of models
    LIST_OF(PosedCamera) cameras; // of the first model that has any, in the world
    const Model *camera_model;
    bool is_unlike_measured; // the same scene comes to other items at MEASURING_TIME
} Placement;

// `time` poses the models. The fog may be NULL.
bool place_objects(FrameContext *context, const Scene *scene, float time, const FogOfWar *fog,
                   Placement *placement);
