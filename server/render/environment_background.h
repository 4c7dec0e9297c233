// The environment as it is seen behind the objects.
#pragma once

#include "render/context.h"
#include "scene/scene.h"

typedef struct EnvironmentBackground EnvironmentBackground;

// `blur` is the background's, 0..1. The result lasts for the frame. NULL, with the reason in the context's
// problem, on failure.
const EnvironmentBackground *environment_background_load(RenderContext *context, const SceneEnvironment *spec,
                                                         float blur);

// Sets the uniforms of shaders/surface/environment_background.glsl in the current program.
void environment_set_background_uniforms(Gpu *gpu, const EnvironmentBackground *background,
                                         const SceneEnvironment *spec);
