// Image-based lighting: an environment, filtered once for every roughness and then kept.
#pragma once

#include "gpu/uniforms.h"
#include "scene/scene.h"
#include "world/context.h"
#include "world/environment/sky.h"

typedef struct Environment Environment;

// The spec's image or, with none, the studio. NULL, with the reason in the context's problem, on failure.
const Environment *environment_load(FrameContext *context, const SceneEnvironment *spec);

// Its light on a floor whose x, y and normal in the world are the columns of `floor_axes`.
SkyRays environment_rays(Arena *arena, const Environment *environment, const SceneEnvironment *spec,
                         const mat3s *floor_axes);

// Adds the uniforms of shaders/surface/environment.glsl.
void environment_add_uniforms(const Environment *environment, const SceneEnvironment *spec,
                              Uniforms *uniforms);

float environment_scale(const Environment *environment,
                        const SceneEnvironment *spec); // from a texel to light
float environment_turn(const SceneEnvironment *spec);  // its rotation, in whole turns
