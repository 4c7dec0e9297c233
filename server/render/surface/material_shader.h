// Specialises the surface shaders to one item's mesh and material, and gives them its values.
#pragma once

#include "render/plan/plan.h"

typedef enum {
    MATERIAL_COVERAGE, // only where the surface is: its cut-outs and what has dissolved
    MATERIAL_WHOLE,
} MaterialPart;

// Appends the defines and declarations that shaders/surface/inputs.glsl and material.glsl read.
void material_append_defines(const Item *item, MaterialPart part, Buffer *defines);
void material_set_uniforms(const Frame *frame, const Item *item, MaterialPart part);
