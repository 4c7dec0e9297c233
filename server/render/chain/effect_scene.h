// What effects are told about a frame.
#pragma once

#include "effects/plan.h"
#include "render/frame.h"

EffectScene effect_scene_of(Frame *frame);
