// Image-based lighting: an environment, filtered once for every roughness and then kept.
#pragma once

#include "render/context.h"
#include "render/environment/occlusion.h"
#include "scene/scene.h"

typedef struct Environment Environment;

// The spec's image or, with none, the studio. NULL, with the reason in the context's problem, on failure.
const Environment *environment_load(RenderContext *context, const SceneEnvironment *spec);

// Its light on a floor whose x, y and normal in the world are the columns of `floor_axes`.
SkyRays environment_rays(Arena *arena, const Environment *environment, const SceneEnvironment *spec,
                         const mat3s *floor_axes);

// Sets the uniforms of shaders/surface/environment.glsl in the current program.
void environment_set_uniforms(Gpu *gpu, const Environment *environment, const SceneEnvironment *spec);
