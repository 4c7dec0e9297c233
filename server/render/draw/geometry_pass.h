// Pictures of facts about the surfaces: their depth, their normals, and which objects they belong to.
#pragma once

#include "gpu/target.h"
#include "render/draw/surface_effects.h"
#include "render/draw/surface_programs.h"

// Each is 0 where nothing is.
typedef enum {
    GEOMETRY_DEPTH,   // R32F: view depth in metres
    GEOMETRY_NORMALS, // RGBA8: the world normal as n * 0.5 + 0.5, and alpha 1
    GEOMETRY_IDS, // RGBA8: the id's low byte in r and high byte in g, the fog of war's mark in b, and alpha 1
    GEOMETRY_SHARE, // R8: the share of the pixel that is covered, antialiased. It comes alone.
    GEOMETRY_KINDS
} GeometryKind;

typedef struct {
    bool wants[GEOMETRY_KINDS];
    NameSet names;      // other objects write 0; with none, all count
    bool ignores_walls; // other objects are not drawn at all
    // For effects, a blended surface is there once it hides half of what is behind it, added light is not,
    // and what the fog of war conceals is flat ground. Without this, a surface is there if it shows at all.
    const SurfaceEffects *for_effects;
    bool sees_through_glass;
    bool sees_catchers;
    bool stays_on_canvas; // it is not bent by the lens
} GeometryRequest;

// One draw of the items gives all that are wanted; the others are NULL. The caller releases them.
void geometry_draw(const Stage *stage, const GeometryRequest *request, Target *pictures[GEOMETRY_KINDS]);

void geometry_want_programs(const Stage *stage, const GeometryRequest *request, WantedPrograms *wanted);
