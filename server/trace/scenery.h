// All that rays can meet. Positions are relative to the eye.
#pragma once

#include "base/cache.h"
#include "trace/dissolve.h"
#include "trace/dome.h"
#include "trace/rays.h"
#include "trace/swatch.h"

typedef enum {
    FINISH_LAMBERT,
    FINISH_STANDARD,
    FINISH_UNLIT,
    FINISH_CATCHER,
    FINISH_UNSEEN, // it can only cast a shadow
} Finish;

typedef struct {
    Finish finish;
    Material material;                  // its base colour is not read: a prop has that
    const Swatch *swatches[SLOT_COUNT]; // rays read those of SCENERY_SLOTS
    bool receives_shadow;
    bool is_additive, is_multiplying;      // its blending
    bool has_coat, has_volume, has_mirror; // what its shader reads
    float reflectivity;                    // of a catcher
    Float4 rounding;                       // set by scenery_build(): the most of any prop that has it
} PropMaterial;

#define SCENERY_SLOTS \
    (1u << SLOT_BASE_COLOR | 1u << SLOT_METALLIC_ROUGHNESS | 1u << SLOT_EMISSIVE | 1u << SLOT_TRANSMISSION)

// One mesh of triangles in one place.
typedef struct {
    const Mesh *mesh;
    const Digest *key; // of the mesh, if its tree may be kept
    mat4s matrix;
    Float4 color; // with straight alpha in the fourth lane
    PropMaterial *material;
    vec2s texture_offset;
    const Dissolve *dissolve; // may be NULL
    bool casts_shadow, receives_decals, receives_fog;
    uint32_t item; // its item's index and queue, by which decals choose
    int queue;

    // Set by scenery_build():
    Axes normal_matrix;
    float handedness;   // -1 if the matrix mirrors
    Float4 rounding;    // how far from its true place a ray may find it, along each axis
    bool is_plain;      // lambert, opaque and of one colour
    const float *glows; // for each triangle, the density over its area with which its lamp picks a point
} Prop;

typedef struct {
    mat4s to_local; // where it is the cube of side 1 around the origin
    Float4 up, color;
    const Swatch *swatch; // may be NULL
    float max_angle;      // in radians
    size_t first, end;    // the items that it may paint
    int last_queue;       // likewise
} PropDecal;

typedef enum {
    LAMP_SUN,
    LAMP_BULB,
    LAMP_PANEL, // an area light
    LAMP_GLOW,  // emissive triangles
    LAMP_PEAKS, // of the environment
} LampKind;

typedef struct {
    uint32_t prop, triangle;
} GlowingTriangle;

typedef struct {
    LampKind kind;
    bool casts_shadow;
    Float4 light;
    Float4 position, direction;
    float spread;                  // the tangent of half the angle that it fills from anywhere
    float radius;                  // of a bulb, or around a glow
    float range;                   // 0: endless
    float cone_scale, cone_offset; // a bulb shines (cosine * scale + offset)^2, from 0 to 1
    Float4 width, height;          // a panel's sides
    const GlowingTriangle *triangles;
    const float *sums; // running totals of the chance to pick each triangle
    size_t triangle_count;
} Lamp;

// The fog of war at a point: its linear colour, and in the fourth lane the share of a surface that it hides.
typedef Float4 FogQuery(const void *context, Float4 position);

typedef struct {
    LIST_OF(Prop) props;
    LIST_OF(PropDecal) decals;
    LIST_OF(Lamp) lamps; // scenery_build() adds the glows and the peaks
    Surroundings surroundings;
    FogQuery *fog; // may be NULL
    const void *fog_context;
    float exposure;       // the gain from light to the picture, where 1 is white
    bool has_backdrop;    // the camera sees a colour or a photo where there is nothing, not the environment
    bool spares_catchers; // the surroundings cast no shadow on them

    // Set by scenery_build():
    RayScene *scene;
    bool is_solid; // everything blocks all light
    bool has_panels;
    bool has_wide_lamps; // any but suns and bulbs
    // Reflections follow a normal map below this roughness. Above it they follow the mesh, and the shader
    // gives them the relief that the environment would.
    float mapped_roughness;

    const struct LightCache *light_cache; // may be NULL; trace_bounces() sets it
} Scenery;

// Trees of large meshes are kept in the cache. If it succeeds, scenery_release() must follow.
bool scenery_build(Scenery *scenery, Arena *arena, Cache *cache, Problem *problem);
void scenery_release(Scenery *scenery);
