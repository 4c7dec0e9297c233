// Builds a fog map from a request's description of it.
#pragma once

#include "assets/assets.h"
#include "sight/fog_map.h"

// Checks the limits and loads the images. `bounds` stands for the setup's own, which may be absent.
bool fog_map_from_setup(const FogSetup *setup, Box2d bounds, Assets *assets, Arena *arena, FogMap *map,
                        Problem *problem);

// Whether the `obstacles` of this object are within their limit.
bool fog_obstacles_allowed(const Origin *origin, Shape2dList obstacles, Problem *problem);
