// Specialises the surface shaders to the frame's lights, and gives them their values.
#pragma once

#include "gpu/uniforms.h"
#include "world/world.h"

typedef struct {
    bool with_shadows, is_deferred;
} LightUse;

// The defines of shaders/surface/lights.glsl, shadows.glsl and display.glsl. They depend on the kinds of
// light alone, and never on where anything is.
const char *lights_defines(const World *world, LightUse use, const char *more, Arena *arena);

// What a program with them costs to compile, in programs with a few lights.
double lights_program_cost(const Lighting *lighting);

void lights_add_uniforms(const World *world, Uniforms *uniforms);

// For display.glsl alone: exposure and tone mapping.
const char *display_defines(const Lighting *lighting);
