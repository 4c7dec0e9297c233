// A material is plainer than another if it has no layers, and only maps that the other reads in the same way.
// The other's program can then shade it too, given what it lacks. The legs of a sofa are the usual case.
#pragma once

#include "render/draw/material_shader.h"

// Those that any deferred program can have at no cost to its own material. Lambert's is the standard one with
// no gloss.
#define BASIC_SWITCHES                                                                                    \
    (SWITCH_BIT(HAS_AREA) | SWITCH_BIT(HAS_NORMALS) | SWITCH_BIT(HAS_COLORS) | SWITCH_BIT(DOUBLE_SIDED) | \
     SWITCH_BIT(LIT) | SWITCH_BIT(STANDARD))

// Bits, as shaders/surface/deferred/plainer.glsl has them.
typedef enum {
    LACKS_BASE_COLOR_MAP = 1,
    LACKS_METALLIC_ROUGHNESS_MAP = 2,
    LACKS_NORMAL_MAP = 4,
    LACKS_OCCLUSION_MAP = 8,
    LACKS_LAYERS = 16,
} Lacks;

typedef struct {
    const ItemMaterial *material;
    const MaterialKey *key;
} KeyedMaterial;

// What `plain` lacks of `rich`, which always includes LACKS_LAYERS; or 0 if it is not plainer.
Lacks plainer_by(KeyedMaterial plain, KeyedMaterial rich);
