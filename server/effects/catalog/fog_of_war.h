// The settings of fog_of_war, from which the renderer computes sight before it plans anything else.
#pragma once

#include "effects/effect.h"
#include "sight/tables.h"

typedef struct {
    FogSetup setup; // its origin is that of the whole effect
    ViewerList viewers, previous_viewers;
    const char *map;
    float transition, softness;
    Color unexplored_color, explored_color;
} FogOfWarSettings;

#define FOG_OF_WAR_GIVES(settings, member) \
    origin_has(&(settings)->setup.origin, offsetof(FogOfWarSettings, member))

extern const EffectDescriptor fog_of_war_effect;
