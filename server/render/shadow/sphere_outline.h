// A sphere casts the same shadow on all that is outside it as the polygon within its outline does, which has
// a twentieth of the triangles.
#pragma once

#include "world/world.h"

// Whether anything inside a sphere could be seen. Then the polygon will not do.
bool may_see_into_spheres(const World *world);

// That polygon for a sun's map, as triangles of the item's own vertices. None if the item is no such sphere,
// or too coarse to gain.
IndexList sphere_outline(const World *world, const Item *item, const View *map, Arena *arena);
