// What effects may ask about a frame. Each picture is drawn when it is first asked for, single-sampled and
// at the output's size. Drawing changes the bound target and the program.
#pragma once

#include "base/buffer.h"
#include "render/frame.h"

// R32F: view depth in metres, and 0 where nothing is.
GLuint frame_depth_texture(Frame *frame);

// RGBA8: the world normal as n * 0.5 + 0.5, and alpha 0 where nothing is.
GLuint frame_normal_texture(Frame *frame);

// What frame_draw_objects() writes where the objects are. Elsewhere it writes 0.
typedef enum {
    OBJECTS_VISIBLE,       // R8: the share of each pixel in which they are seen, antialiased like the picture
    OBJECTS_THROUGH_WALLS, // R8: the same as if nothing else were there
    OBJECTS_IDS,           // RGBA8: the id's low byte in r and high byte in g where they are seen, and a = 1
} ObjectsPicture;

// The named objects with their children; with no names, all objects. The caller releases the target.
Target *frame_draw_objects(Frame *frame, StringList names, ObjectsPicture picture);

// The world bounds of the named objects and their children; empty if all are hidden.
Bounds frame_object_bounds(const Frame *frame, StringList names);

typedef struct {
    vec3s direction; // the way its light travels
    vec3s light;     // linear colour times intensity
} Sun;

// The first directional light that casts a shadow, or else the first. False if there is none.
bool frame_sun(const Frame *frame, Sun *sun);

// A shadow map of that light which covers the air in the view, and not only the surfaces.
typedef struct {
    GLuint depth; // for uniform_shadow_texture(); 0 if nothing casts
    mat4s matrix; // world to u, v and reference depth. Outside 0..1 in u or v is lit; clamp the depth to 1.
} AirShadow;

AirShadow frame_air_shadow(Frame *frame, float distance);
