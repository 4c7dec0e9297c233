// The soft shadows that an environment casts onto shadow catchers.
#pragma once

#include "render/plan/plan.h"

// Makes them, if the frame has any. It changes the bound target.
void contact_shadows_draw(Frame *frame);

// Catchers in one plane share a shadow, and have the same number. It is 0 for a catcher without one.
int contact_shadow_number(const Frame *frame, const Item *catcher);

// These two are for shaders/surface/catcher.frag.
void contact_shadow_append_defines(const Frame *frame, const Item *catcher, Buffer *defines);
void contact_shadow_set_uniforms(const Frame *frame, const Item *catcher);
