// The soft shadows that an environment casts onto shadow catchers.
#pragma once

#include "render/draw/stage.h"
#include "render/resources/environment.h"
#include "render/shadow/caster_heights.h"

typedef struct ContactShadows ContactShadows;

// Its top, or for a mesh with ups and downs, the level at which the casters stand in it.
Floor floor_of_catcher(const View *view, const Item *catcher, Bounds casters);

// NULL if there are none in view. It changes the bound target.
const ContactShadows *contact_shadows_draw(const Stage *stage, const Environment *environment);

// Around all that they may darken of the catchers.
Bounds contact_shadows_reach(const ContactShadows *shadows);

// Catchers in one plane share a shadow, and have the same number. It is 0 for a catcher without one.
int contact_shadow_number(const ContactShadows *shadows, size_t item);

// Adds the uniforms of shaders/surface/contact_shadow.glsl.
void contact_shadow_add_uniforms(const Stage *stage, const ContactShadows *shadows, int number,
                                 Uniforms *uniforms);
