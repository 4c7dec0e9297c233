#include "render/shadow/region.h"

#include <cglm/struct.h>

Region region_of_view(const View *view)
{
    Frustum frustum = view_frustum(view);
    Region region = {.count = COUNT_OF(frustum.sides)};
    for (int i = 0; i < region.count; i++)
        region.sides[i] = glms_vec4_divs(frustum.sides[i], glms_vec3_norm(glms_vec3(frustum.sides[i])));
    return region;
}

void region_cut(Region *region, Bounds box, const mat4s *axes)
{
    mat4s rows = glms_mat4_transpose(*axes);
    for (int axis = 0; axis < 3; axis++) {
        HalfSpace above = rows.col[axis], below = glms_vec4_negate(above);
        above.w -= box.min.raw[axis];
        below.w += box.max.raw[axis];
        if (isfinite(above.w))
            region->sides[region->count++] = above;
        if (isfinite(below.w))
            region->sides[region->count++] = below;
    }
}

static double determinant(const HalfSpace *const planes[3], int x, int y, int z)
{
    const float *a = planes[0]->raw, *b = planes[1]->raw, *c = planes[2]->raw;
    return a[x] * ((double)b[y] * c[z] - (double)b[z] * c[y]) -
           a[y] * ((double)b[x] * c[z] - (double)b[z] * c[x]) +
           a[z] * ((double)b[x] * c[y] - (double)b[y] * c[x]);
}

static bool find_corner(const Region *region, const HalfSpace *const planes[3], vec3s *corner)
{
    double whole = determinant(planes, 0, 1, 2);
    if (fabs(whole) < 1e-7)
        return false;
    double x = -determinant(planes, 3, 1, 2) / whole, y = -determinant(planes, 0, 3, 2) / whole;
    double z = -determinant(planes, 0, 1, 3) / whole, tolerance = 1e-6 * (fabs(x) + fabs(y) + fabs(z));
    for (const HalfSpace *side = region->sides; side < region->sides + region->count; side++)
        if (side->x * x + side->y * y + side->z * z + side->w < -tolerance)
            return false;
    *corner = (vec3s){{(float)x, (float)y, (float)z}};
    return true;
}

// Each corner is where three sides meet. With so few sides, trying every three is quick.
Bounds region_bounds(const Region *region, const mat4s *axes)
{
    Bounds bounds = BOUNDS_EMPTY;
    const HalfSpace *end = region->sides + region->count;
    for (const HalfSpace *a = region->sides; a < end; a++) {
        for (const HalfSpace *b = a + 1; b < end; b++) {
            for (const HalfSpace *c = b + 1; c < end; c++) {
                vec3s corner;
                if (find_corner(region, (const HalfSpace *const[]){a, b, c}, &corner))
                    bounds = bounds_with_point(bounds, glms_mat4_mulv3(*axes, corner, 1));
            }
        }
    }
    return bounds;
}

mat4s view_axes(const View *view)
{
    const vec3s directions[] = {view->right, glms_vec3_negate(view->up), view->forward};
    mat4s rows = glms_mat4_identity();
    for (int axis = 0; axis < 3; axis++)
        rows.col[axis] = glms_vec4(directions[axis], -glms_vec3_dot(directions[axis], view->position));
    return glms_mat4_transpose(rows);
}
