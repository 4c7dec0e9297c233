// What the steps of the colour pass share, and how it draws one surface.
#pragma once

#include "render/color/backdrops.h"
#include "render/color/decal_tables.h"
#include "render/color/mirrors.h"
#include "render/draw/items.h"
#include "render/draw/surface_effects.h"
#include "render/shadow/contact_shadows.h"
#include "render/traced/traced_light.h"

// The same for the whole frame. Its texts are parts of the programs' keys.
typedef struct {
    const Stage *stage;
    const SurfaceEffects *effects;
    const char *light_defines[2]; // for a surface that receives no shadows, and for one that does
    const char *decal_defines;
    double lit_program_cost;
    bool is_packed;          // tiles are FORMAT_PACKED
    bool could_pack;         // they would be, were it not for some other surface
    bool keeps_bright_light; // effects will see light that no tone mapping has brought down
    bool has_glass;
    bool is_mirrored; // it draws a catcher's mirror image
    const char *mirror_defines;

    // While drawing:
    const Uniforms *uniforms;
    const ContactShadows *contact_shadows;
    Bounds catchers_reach;     // where shadows may fall on them
    const TracedLight *traced; // NULL in raster light
    const Mirrors *mirrors;
    const DecalTables *decals; // NULL if none is in view
    Backdrops *backdrops;      // NULL without glass
} Painter;

typedef enum {
    PAINT_SURFACE,             // the material, lit
    PAINT_SURFACE_WITH_DECALS, // and the decals on it
    PAINT_DECALS,              // those alone, for surfaces that have no colour of their own
    PAINT_SHADOW,              // a catcher's shadow or reflection, whose role and blending the caller sets
} Paint;

// Sets a draw's shader and blending.
void painter_choose(const Painter *painter, const Item *item, Paint paint, ItemDraw *draw);

// A pass over a tile, which is NULL while only the programs are wanted. The caller adds the functions.
ItemPass painter_pass(const Painter *painter, const Tile *tile, const void *data);

// Whether the renderer, and not the scene, decides when this blended surface is drawn among its neighbours.
bool item_is_sorted_by_pixel(const Item *item);
