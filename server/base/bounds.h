// Axis-aligned boxes.
#pragma once

#include <math.h>

#include "base/common.h"
#include "base/vectors.h"

typedef struct {
    vec3s min, max;
} Bounds;

#define BOUNDS_EMPTY ((Bounds){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}})

bool bounds_is_empty(Bounds bounds);
Bounds bounds_with_point(Bounds bounds, vec3s point);
Bounds bounds_union(Bounds a, Bounds b);
Bounds bounds_intersection(Bounds a, Bounds b);
Bounds bounds_of_points(const float *positions, size_t count); // 3 floats a point
Bounds bounds_transform(Bounds bounds, const mat4s *affine);
vec3s bounds_center(Bounds bounds);
vec3s bounds_size(Bounds bounds);
vec3s bounds_corner(Bounds bounds, int index);      // bits 0, 1 and 2 of the index choose max in x, y and z
float bounds_reach(Bounds bounds, vec3s direction); // the greatest dot product with any of its points
bool bounds_overlap(Bounds a, Bounds b);
