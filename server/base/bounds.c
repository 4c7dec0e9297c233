#include "base/bounds.h"

bool bounds_is_empty(Bounds bounds)
{
    return !(bounds.min.x <= bounds.max.x && bounds.min.y <= bounds.max.y && bounds.min.z <= bounds.max.z);
}

Bounds bounds_with_point(Bounds bounds, vec3s point)
{
    return bounds_union(bounds, (Bounds){point, point});
}

Bounds bounds_union(Bounds a, Bounds b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.min.raw[axis] = MIN(a.min.raw[axis], b.min.raw[axis]);
        a.max.raw[axis] = MAX(a.max.raw[axis], b.max.raw[axis]);
    }
    return a;
}

Bounds bounds_intersection(Bounds a, Bounds b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.min.raw[axis] = MAX(a.min.raw[axis], b.min.raw[axis]);
        a.max.raw[axis] = MIN(a.max.raw[axis], b.max.raw[axis]);
    }
    return bounds_is_empty(a) ? BOUNDS_EMPTY : a;
}

Bounds bounds_of_points(const float *positions, size_t count)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (const float *point = positions; point < positions + count * 3; point += 3)
        bounds = bounds_with_point(bounds, (vec3s){{point[0], point[1], point[2]}});
    return bounds;
}

Bounds bounds_transform(Bounds bounds, const mat4s *affine)
{
    if (bounds_is_empty(bounds))
        return BOUNDS_EMPTY;
    Bounds result;
    for (int row = 0; row < 3; row++) {
        float low = affine->raw[3][row], high = low;
        for (int column = 0; column < 3; column++) {
            float a = affine->raw[column][row] * bounds.min.raw[column];
            float b = affine->raw[column][row] * bounds.max.raw[column];
            low += MIN(a, b);
            high += MAX(a, b);
        }
        result.min.raw[row] = low;
        result.max.raw[row] = high;
    }
    return result;
}

vec3s bounds_center(Bounds bounds)
{
    vec3s size = bounds_size(bounds);
    return (vec3s){{bounds.min.x + size.x / 2, bounds.min.y + size.y / 2, bounds.min.z + size.z / 2}};
}

vec3s bounds_size(Bounds bounds)
{
    return (vec3s){{bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y, bounds.max.z - bounds.min.z}};
}

vec3s bounds_corner(Bounds bounds, int index)
{
    return (vec3s){{index & 1 ? bounds.max.x : bounds.min.x, index & 2 ? bounds.max.y : bounds.min.y,
                    index & 4 ? bounds.max.z : bounds.min.z}};
}

float bounds_reach(Bounds bounds, vec3s direction)
{
    float reach = 0;
    for (int axis = 0; axis < 3; axis++)
        reach +=
            direction.raw[axis] * (direction.raw[axis] > 0 ? bounds.max.raw[axis] : bounds.min.raw[axis]);
    return reach;
}

bool bounds_overlap(Bounds a, Bounds b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a.min.raw[axis] > b.max.raw[axis] || b.min.raw[axis] > a.max.raw[axis])
            return false;
    return true;
}
