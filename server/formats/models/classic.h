// Materials as MTL, FBX and Collada describe them, with a diffuse colour and a highlight, and their way to
// the model's own.
#pragma once

#include "formats/models/maps.h"

typedef enum {
    MAP_DIFFUSE,
    MAP_OPACITY,
    MAP_EMISSIVE,
    MAP_NORMAL,
    MAP_BUMP,
    MAP_ROUGHNESS,
    MAP_METALLIC,
    MAP_OCCLUSION,
    MAP_COUNT
} MapKind;

typedef struct {
    MapFile *file;       // NULL: none
    vec2s scale, offset; // of UVs that start at the bottom left
    TextureWrap wrap_u, wrap_v;
} ClassicMap;

typedef struct {
    const char *name; // in the model's arena
    bool is_linear;   // else its colours are sRGB
    vec3s diffuse, emissive;
    float opacity, roughness, metallic, bump_strength;
    bool has_transparency_map; // its MAP_OPACITY is clear where it is white
    ClassicMap maps[MAP_COUNT];
} ClassicMaterial;

#define CLASSIC_DEFAULTS \
    ((ClassicMaterial){.diffuse = {{0.8f, 0.8f, 0.8f}}, .opacity = 1, .roughness = 0.6f, .bump_strength = 1})

float classic_roughness(float phong_exponent);

// Returns an index into the model's materials.
int classic_add_material(Loader *loader, const ClassicMaterial *classic);

// For what has none. Its back faces are left out, which halves the work, as long as it is only on solids.
int classic_plain_material(Loader *loader, bool has_colors, bool on_solid);

// Exporters disagree on whether 0 is opaque or clear. If no material at all would show, it meant opaque.
void classic_reveal_if_all_clear(Loader *loader);
