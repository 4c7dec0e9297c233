// Specialises the surface shaders to the frame's lights, and gives them their values.
#pragma once

#include "render/plan/plan.h"

// Appends the defines that shaders/surface/lights.glsl and shadows.glsl read.
void lights_append_defines(const Frame *frame, bool with_shadows, Buffer *defines);
void lights_set_uniforms(const Frame *frame);

// The same for shaders/surface/display.glsl: exposure and tone mapping.
void display_append_defines(const Lighting *lighting, Buffer *defines);
void display_set_uniforms(const Lighting *lighting);
