// Draws pictures of the world's canvas, in tiles when it is too big to hold with all its samples.
#pragma once

#include "base/cell_map.h"
#include "gpu/target.h"
#include "render/draw/stage.h"

// On llvmpipe, 32-bit integers are multisampled in less than half the time of four half floats. They cannot
// be blended, so they hold opaque surfaces alone, which meet the background and the catchers' shadows when
// they are resolved. shaders/surface/packed.glsl has the layout.
#define FORMAT_PACKED GL_R32UI

enum { MOST_ATTACHMENTS = 3 };

// A part of the canvas. Its targets are bound, as large as the view says, and clear in depth and stencil.
typedef struct {
    View view;
    vec4s to_canvas; // the canvas's pixel is gl_FragCoord.xy * xy + zw
    Target *targets[MOST_ATTACHMENTS];
    Target *caught; // if it is packed and has catchers: R16F, for their shadows' alpha; clear, but not bound
    bool is_whole;  // it holds all of the canvas, at whatever scale
    Uniforms uniforms; // those of shaders/surface/canvas.glsl
} Tile;

// What a part of a packed picture may hold. Each takes a longer program to finish than the last.
typedef enum { HOLDS_NOTHING, HOLDS_COLORS, HOLDS_TRIANGLE_NUMBERS, HOLDINGS } Holding;

// How a picture whose tiles are packed is finished.
typedef struct {
    CellMap holdings;
    PixelRect covered;                 // outside it, the picture holds nothing
    const Program *programs[HOLDINGS]; // the first is NULL if the background stays clear
    const Uniforms *uniforms;
    bool has_catchers;
} Unpacking;

typedef struct {
    GLenum formats[MOST_ATTACHMENTS]; // 0 ends the list
    const Unpacking *unpacking;       // with it, tiles are FORMAT_PACKED, and `draw` finds them clear
    bool is_antialiased;
    bool may_stay_multisampled;
    bool needs_overview; // if the canvas takes several tiles, all of it is first drawn small, as one
    void (*draw)(const Tile *tile, const void *data); // it clears the colour, too
    const void *data;
} CanvasPicture;

// Gives a target at the canvas's size for each format.
void canvas_draw(const Stage *stage, const CanvasPicture *picture, Target **results);

// For a program that includes shaders/surface/resolve.glsl.
const char *canvas_resolve_defines(const Stage *stage, bool is_antialiased);

// For Unpacking.holdings, with HOLDS_NOTHING everywhere.
CellMap canvas_holdings(const Stage *stage);
