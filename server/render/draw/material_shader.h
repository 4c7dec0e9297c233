// What the surface shaders need of a mesh and a material: their structure as a key, and their values.
#pragma once

#include "gpu/uniforms.h"
#include "world/item.h"
#include "world/view.h"

// Each is a #define of the surface shaders.
// clang-format off
#define SWITCHES(X) \
    X(POINTS) X(HAS_AREA) X(HAS_NORMALS) X(HAS_TANGENTS) X(HAS_COLORS) X(HAS_UV0) X(DOUBLE_SIDED) \
    X(ALPHA_MASK) X(ALPHA_BLEND) X(TEXEL_CUTOUTS) X(SQUARE_TEXELS) X(SMOOTH_CUTOUTS) X(DISSOLVE) X(DISSOLVE_SWEEP) \
    X(LIT) X(STANDARD) X(EMISSIVE) X(SPECULAR) X(SPECULAR_GLOSSINESS) X(CLEARCOAT) X(SHEEN) X(IRIDESCENCE) \
    X(ANISOTROPY) X(TRANSMISSION) X(VOLUME) X(FROSTED) X(SURFACE_HOOK) X(LIGHT_HOOK)
// clang-format on

#define SWITCH_ID(name) SWITCH_##name,
typedef enum { SWITCHES(SWITCH_ID) SWITCH_COUNT } Switch;
#define SWITCH_BIT(name) (1u << SWITCH_##name)

typedef struct {
    const HookCode *hooks; // NULL unless the program calls one
    uint32_t switches;     // SWITCH_BIT()s
    struct {
        uint8_t source; // 1 + the slot whose lookup it shares, which may be its own; 0 if it is not read
        uint8_t uv_set;
        bool is_transformed;
    } slots[SLOT_COUNT];
    uint8_t padding[6];
} MaterialKey;

typedef struct {
    MaterialKey whole;
    MaterialKey outline; // only where the surface is: its cut-outs and what has dissolved
    Uniforms uniforms;
} MaterialShader;

// Items whose materials are equal, and whose meshes have the same arrays, get the same pointer. It sends the
// material's pictures to the GPU, which may change the bound target.
const MaterialShader *material_shader_of(Gpu *gpu, FrameContext *context, const Item *item,
                                         bool is_multisampled);

// Whether two slots give the same texel at any point of a mesh.
bool slots_read_alike(const ItemMaterial *a, TextureSlot slot_of_a, const ItemMaterial *b,
                      TextureSlot slot_of_b);

// Appends the defines and declarations that shaders/surface/point.glsl and material.glsl read.
void material_key_write(const MaterialKey *key, Buffer *defines);

// For a multisampled target, where a cut-out can cover a part of a pixel.
void material_key_smooth_cutouts(MaterialKey *key);

// What belongs to this one item, and not to its material.
void item_add_uniforms(const Item *item, vec3s eye, Uniforms *uniforms);
