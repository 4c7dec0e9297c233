// A material with nothing left to default: how it takes light, its textures and its render state.
#pragma once

#include "render/textures.h"
#include "scene/scene.h"

enum { LAST_OPAQUE_QUEUE = 2500 };

typedef struct {
    MaterialType type;
    Material material; // its base colour is white: items carry the colour, so that they can share a draw
    const Texture *textures[SLOT_COUNT];
    int queue;
    Blend blend;
    bool depth_test, depth_write, color_write;
    bool cast_shadow, receive_shadow, receive_decals;
    const SceneStencil *stencil;   // NULL: none
    const SceneDissolve *dissolve; // NULL: none
} Surface;

typedef struct {
    const ModelAsset *model;        // NULL for a shape or an inline mesh
    int model_material;             // -1: glTF's default
    const SceneMaterial *layers[2]; // each overrides what is before it; either may be NULL
    bool is_translucent;            // through an instance's or a vertex's colour
    bool is_shape;
} SurfaceSource;

// Loads the textures. The three keys that an object has, such as cast_shadow, are set to the type's defaults.
bool surface_resolve(RenderContext *context, const SurfaceSource *source, Surface *surface,
                     vec4s *base_color);

// Whether it has a colour of its own, and so is seen by effects and by the depth, normal and id passes.
bool surface_is_seen(const Surface *surface);
bool surface_is_blended(const Surface *surface);
bool surface_is_lit(const Surface *surface);
bool surface_is_glass(const Surface *surface);   // it transmits what was drawn before it
bool surface_is_frosted(const Surface *surface); // and blurs it
