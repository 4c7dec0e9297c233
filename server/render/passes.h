// A frame is a list of passes, each of which declares what it reads and what it writes. Only those run that
// the request needs, each is shown only what it has declared, and a target goes back to the pool after its
// last reader.
#pragma once

#include "render/color/color_pass.h"
#include "render/effects/chain.h"

typedef enum {
    DEFERRED_TRIANGLES,
    SHADOW_MAPS,
    CONTACT_SHADOWS,
    TRACED_LIGHT,
    EFFECT_DEPTH,
    EFFECT_NORMALS,
    AMBIENT_SHARE,
    SCENE_COLOR,
    OUTPUT_COLOR,
    OUTPUT_DEPTH,
    OUTPUT_NORMALS,
    OUTPUT_IDS,
    PRODUCT_COUNT
} Product;

typedef unsigned ProductSet;
#define PRODUCT(product) (1u << (product))

// A product, once made. Either may be NULL.
typedef struct {
    Target *target;
    const void *data;
} Made;

// What is worked out before any pass runs. None of them changes it.
typedef struct {
    const Stage *stage;
    const EffectChain *chain;
    const ColorPlan *color;
    const TracedPlan *traced; // NULL in raster light
} Plans;

typedef struct {
    ProductSet writes;
    ProductSet (*reads)(const Plans *plans); // NULL: nothing but the stage
    ProductSet consumes;                     // those of them whose targets it releases itself, early
    // These two are told which of its products are wanted. The first may be NULL.
    void (*want_programs)(const Plans *plans, ProductSet wanted, WantedPrograms *programs);
    void (*run)(const Plans *plans, ProductSet wanted, const Made *read, Made *written);
} RenderPass;

// In an order in which each comes after those that it reads from. It ends with a pass that writes nothing.
extern const RenderPass render_passes[];

// False, with the reasons in the context's problem, on failure.
bool plans_make(const Stage *stage, Plans *plans);
