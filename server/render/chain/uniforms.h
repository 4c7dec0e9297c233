// The values of effects' passes, set in the current program.
#pragma once

#include "effects/plan.h"
#include "render/frame.h"

typedef struct {
    char text[USER_UNIFORM_NAME_MAX + 32];
} UniformName;

UniformName uniform_name(const char *prefix, const char *name, const char *suffix);

// Sets the effect's keys, and then what the plan derived from them.
void pass_set_uniforms(Frame *frame, const EffectPlan *plan, const EffectPass *pass, const char *prefix);
