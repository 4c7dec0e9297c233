// Shadow maps: one atlas a frame, fitted to what the camera sees.
#pragma once

#include "gpu/target.h"
#include "render/draw/stage.h"

// Where each light's vectors are in u_shadows of shaders/surface/shadows.glsl. That depends on the kinds of
// light and of projection alone, so whatever the camera or the casters do, the shaders stay the same.
size_t shadow_vector_count(const World *world, const Light *light);
enum { SHADOW_SIZE_VECTORS = 3 };        // the last of them, for a light that has a size: see penumbra.glsl
int shadow_cascades(const World *world); // that a sun has room for

typedef struct {
    Uniforms uniforms;  // those of shadows.glsl
    Bounds on_catchers; // around all that they may darken of the shadow catchers
} ShadowMaps;

// Fits and draws the maps of every light that casts. Returns the atlas.
Target *shadows_draw(const Stage *stage, ShadowMaps *maps);

// A map of the sun's shadow that covers the air in the view, and not only the surfaces.
typedef struct {
    Target *map;  // NULL if nothing casts
    mat4s matrix; // world to u, v and reference depth. Outside 0..1 in u or v is lit; clamp the depth to 1.
} AirShadow;

AirShadow shadows_draw_air(const Stage *stage, float distance);
