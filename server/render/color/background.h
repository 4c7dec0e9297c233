// Draws what is behind everything.
#pragma once

#include "render/draw/surface_effects.h"
#include "render/draw/surface_programs.h"
#include "render/draw/tiles.h"

typedef struct {
    const Stage *stage;
    ProgramSource source; // of shaders/surface/background.frag
    bool is_a_clear;      // one colour, which needs no program
    Uniforms uniforms;    // all but those of the tile and the photo
} BackgroundPlan;

// Loads the panorama. False, with the reason in the context's problem, on failure.
bool background_plan(const Stage *stage, const SurfaceEffects *effects, BackgroundPlan *plan);

// All the uniforms for drawing the whole output. It fits the photo to that size, which changes the bound
// target.
const Uniforms *background_prepare(const BackgroundPlan *plan);

// Fills the bound target: the output, or with `tile`, that part of it.
void background_draw(const BackgroundPlan *plan, const Uniforms *prepared, const Target *target,
                     const Tile *tile);

// Lays the photo over the picture of the output, where its foreground matte says so.
void background_draw_foreground(const BackgroundPlan *plan, const Uniforms *prepared, const Target *picture);

// What a packed picture lays over the background. Catchers come with the surfaces.
typedef enum { UNPACKS_NOTHING, UNPACKS_SURFACES, UNPACKS_CATCHERS } Unpacked;

// The program that finishes a packed picture; `to_output` encodes it as well.
ProgramSource background_unpacking(const BackgroundPlan *plan, Unpacked unpacked, bool to_output);
