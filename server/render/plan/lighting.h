// The frame's lights, environment and tone mapping.
#pragma once

#include "render/plan/plan.h"

// Fills in the plan's lighting from the scene's keys and the models' own lights. The view is resolved.
bool lighting_plan(Frame *frame, LightList model_lights);
