// A material with nothing left to default: how it takes light, its pictures and its render state. Items whose
// materials are equal have the same pointer, which lets them share a draw.
#pragma once

#include "assets/models.h"
#include "scene/scene.h"
#include "world/hooks.h"

enum { LAST_OPAQUE_QUEUE = 2500 };

// The parts of the material model that are in use. One whose key the scene gives is in use even at 0, so that
// animating a number compiles no shader.
typedef enum {
    LAYER_EMISSION = 1 << 0,
    LAYER_OWN_SPECULAR = 1 << 1, // what is not metal reflects other than the usual 4%
    LAYER_CLEARCOAT = 1 << 2,
    LAYER_SHEEN = 1 << 3,
    LAYER_IRIDESCENCE = 1 << 4,
    LAYER_ANISOTROPY = 1 << 5,
    LAYER_TRANSMISSION = 1 << 6,
    LAYER_VOLUME = 1 << 7,
    LAYER_FROST = 1 << 8,
    LAYER_UV_TRANSFORM = 1 << 9,
} MaterialLayer;

typedef struct {
    MaterialType type;
    Material pbr;    // its base colour is white: items carry the colour
    unsigned layers; // MaterialLayer bits
    const Bitmap *bitmaps[SLOT_COUNT];
    const MaterialHooks *hooks;                           // NULL without a shader of the user's
    float reflectivity;                                   // of a shadow catcher
    bool is_tinted, has_reflection, has_rough_reflection; // a catcher's keys are given, even if they are 0
    float texel_cutoff; // of a cut-out: the alpha below which a texel of the base colour is cut away

    int queue;
    Blend blend;
    bool depth_test, depth_write, color_write;
    bool cast_shadow, receive_shadow, receive_decals;
    bool has_stencil, has_dissolve, dissolve_sweeps;
    SceneStencil stencil;
    SceneDissolve dissolve;

    // What follows from the above.
    bool is_catcher;
    bool is_subject; // neither a catcher nor an occluder, so a camera frames it
    bool is_seen;    // it has a colour of its own, so effects and the depth, normal and id passes see it
    bool is_lit, is_blended;
    bool is_glass;        // it shows a copy of what was drawn before it
    bool is_plain_opaque; // the picture is the same whenever it is drawn, but for ties in depth
} ItemMaterial;

typedef struct {
    const ModelAsset *model;        // NULL for a shape or an inline mesh
    int model_material;             // -1: glTF's default
    const SceneMaterial *layers[8]; // each overrides what is before it; any may be NULL
    const bool *cast_shadow, *receive_shadow, *receive_decals; // as an object gives them; NULL: by the type
    bool is_translucent;                                       // through an instance's or a vertex's colour
    bool is_shape;                                             // or terrain: a texture is laid over it once
    bool is_line, has_instance_offsets;
    float time; // for its hooks
} MaterialSource;

// Loads the pictures. NULL, with the reason in the context's problem, on failure.
const ItemMaterial *material_resolve(FrameContext *context, const MaterialSource *source, vec4s *base_color);
