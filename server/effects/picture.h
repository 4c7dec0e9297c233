// The pictures that effects read: the frame, what the renderer knows about it, assets, and passes' results.
#pragma once

#include "base/shape2d.h"

// All but depths, the cubes and the shadow are sampled bilinearly. All are clamped, unless `repeats` is set.
typedef enum {
    PICTURE_INPUT,             // the frame as the effect receives it
    PICTURE_ROUGH_INPUT,       // the same, perhaps still before FXAA: for passes that only shrink it
    PICTURE_PASS,              // what a pass draws
    PICTURE_DEPTH,             // r: view depth, and 0 where nothing is
    PICTURE_DEPTH_IN_FOCUS,    // the same, of what a lens sees: it looks through glass, and stops at catchers
    PICTURE_NORMALS,           // the world normal as n * 0.5 + 0.5, and alpha 0 where nothing is
    PICTURE_OBJECTS,           // r: the share of each pixel in which `objects` are seen; with no names, any
    PICTURE_OBJECTS_UNCOVERED, // r: the same as if nothing hid them
    PICTURE_OBJECT_IDS,        // rg: the id of those seen, low byte first; alpha 1
    PICTURE_FINE_DEPTH,        // DEPTH, NORMALS and OBJECT_IDS of `objects` on a finer grid, from one draw
    PICTURE_FINE_NORMALS,
    PICTURE_FINE_IDS,
    PICTURE_SHAPES,       // r: the cover of `shapes`, with an edge of `feather` pixels
    PICTURE_PHOTO,        // `asset`, sRGB-encoded with straight alpha
    PICTURE_TEXTURE,      // `asset`, linear with straight alpha; it has mipmaps
    PICTURE_DATA,         // `asset` as it is stored, at 16 bits
    PICTURE_CUBE_CURVES,  // the 1D table of the .cube file `asset`, in rows of CUBE_CURVE_ROW entries
    PICTURE_CUBE_LATTICE, // its 3D table, as a sampler3D
    PICTURE_AIR_SHADOW,   // the sun's sampler2DShadow out to `distance`; it sets mat4 fx_NAME_matrix
} PictureKind;

enum { CUBE_CURVE_ROW = 256 };

// Where a picture's texels lie in the frame, in the frame's pixels. A pass that reads the picture as
// fx_NAME gets vec4 fx_NAME_map, for tap() in shaders/effects/lib/picture.glsl.
typedef struct {
    int width, height;
    vec2s corner; // the top left of the first texel
    vec2s texel;  // the size of one
} PictureGrid;

typedef struct Picture {
    PictureKind kind;
    PictureGrid grid; // of a cube, `width` is the number of entries, or 0 if the file lacks that table
    int channels;     // 1, 2 or 4, from r on; plan_picture() makes 0 into 4
    bool is_exact;    // a pass's result that keeps 32-bit floats instead of halves
    bool is_integer;  // an exact one of four channels, whose function gives a uvec4
    bool repeats;     // beyond its edges, as a user's images do
    size_t index;     // among its plan's pictures

    StringList objects;
    Shape2dList shapes;
    float feather, distance;
    AssetRef asset;
    vec2s shown_size;             // in pixels, for an asset that is drawn to suit; zero if it is unknown
    unsigned texture;             // the renderer's name for the loaded asset
    vec3s domain_min, domain_max; // of a loaded cube
} Picture;

static inline bool picture_is_input(const Picture *picture)
{
    return picture->kind == PICTURE_INPUT || picture->kind == PICTURE_ROUGH_INPUT;
}
