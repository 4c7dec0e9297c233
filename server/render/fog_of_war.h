// The fog of war of one frame: what is in sight, what that hides, and its pictures.
#pragma once

#include "render/frame.h"

typedef struct FogOfWar FogOfWar;

// Computes or loads sight for each enabled fog_of_war effect, and sets frame->fog_of_war. It runs before
// objects are gathered, and needs only the scene and the view's size. Refuses the fog_map pass without one.
bool fog_of_war_plan(Frame *frame);

// Whether something with `hide_in_fog` at this place is hidden. False for a NULL fog.
bool fog_of_war_hides(const FogOfWar *fog, vec3s origin);

// The fog_map pass, of the first such effect.
void fog_of_war_image(const Frame *frame, Image *image);

// Sets, in the current program, the uniforms of shaders/effects/fog_of_war.glsl for one of the frame's
// effects.
void fog_of_war_set_uniforms(const Frame *frame, const Effect *effect, const char *prefix);
