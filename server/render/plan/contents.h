// Places the scene's objects in the world, instance by instance, leaving out what the fog of war hides.
#pragma once

#include "render/plan/plan.h"

// At the scene's time, with the items in the scene's order.
bool contents_gather(Frame *frame, Contents *contents);
