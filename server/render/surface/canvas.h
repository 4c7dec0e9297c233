// Surfaces are drawn on a canvas: a pinhole picture that covers the output. Usually it is the output. It is
// larger under lens distortion, finer under supersampling, and drawn in tiles when it is too big to hold.
#pragma once

#include "render/plan/plan.h"

typedef struct Canvas {
    View view;
    const struct Warp *warp; // NULL without distortion
    int samples, supersampling;
    bool can_pack; // FORMAT_PACKED pays on it
} Canvas;

// A part of the canvas, which is bound and as large as the view says.
typedef struct {
    View view;
    vec4s to_canvas;       // the canvas's pixel is gl_FragCoord.xy * xy + zw
    const Target *whole;   // the bound target if it holds all of the canvas, at whatever scale; else NULL
    bool is_packed;        // its format is FORMAT_PACKED
    bool is_beside_decals; // only pixels that no decal reaches are being drawn
} Tile;

typedef struct {
    GLenum format;
    bool is_packed; // its tiles are FORMAT_PACKED, and `draw` finds them clear and draws no background
    bool is_antialiased;
    bool may_stay_multisampled;
    bool needs_overview; // if the canvas takes several tiles, all of it is first drawn small, as one
    // Clears the tile's colour, and draws. Depth and stencil are clear.
    void (*draw)(Frame *frame, const Tile *tile, const void *data);
    const void *data;
} CanvasPicture;

// Needs the frame's view, with its planes.
Canvas *canvas_plan(Frame *frame);

// The picture at the canvas's size.
Target *canvas_draw(Frame *frame, const CanvasPicture *picture);

// The picture at the output's size.
Target *canvas_draw_output(Frame *frame, const CanvasPicture *picture);
