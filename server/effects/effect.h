// Effects as data: what each is called, which keys it takes and which GLSL draws it.
#pragma once

#include "base/shape2d.h"

typedef struct EffectDescriptor {
    const char *type;
    const FieldTable *settings; // its own keys
} EffectDescriptor;

typedef struct {
    Origin origin;
    Shape2dList shapes;
    AssetRef image;
    StringList objects;
    float feather;
    bool invert;
} EffectMask;

// An entry of a scene's `effects`.
typedef struct {
    Origin origin;
    const EffectDescriptor *descriptor;
    void *settings; // the struct of descriptor->settings
    bool enabled;
    EffectMask mask;
} Effect;

extern const EffectDescriptor *const effect_registry[]; // by name, ending with NULL
