// The build lists the files of effects/catalog in effect_list.inc. NAME.c defines NAME_effect.
#include "effects/effect.h"

#define EFFECT(name) extern const EffectDescriptor name##_effect;
#include "effect_list.inc"
#undef EFFECT

const EffectDescriptor *const effect_registry[] = {
#define EFFECT(name) &name##_effect,
#include "effect_list.inc"
    NULL,
};
