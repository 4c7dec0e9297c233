#include "world/sprites.h"

#include <cglm/struct.h>

// Only one that is displaced has a depth to scale.
static vec3s size_of(const Item *item)
{
    const vec4s *axes = item->matrix.col;
    return (vec3s){{glms_vec3_norm(glms_vec3(axes[0])), glms_vec3_norm(glms_vec3(axes[1])),
                    glms_vec3_norm(glms_vec3(axes[item->geometry->sprite->is_flat ? 1 : 2]))}};
}

float sprite_radius(const Item *item)
{
    Bounds bounds = item->geometry->sprite->bounds;
    vec3s corner = glms_vec3_maxv(glms_vec3_abs(bounds.min), glms_vec3_abs(bounds.max));
    return glms_vec3_norm(glms_vec3_mul(corner, size_of(item)));
}

Bounds sprite_bounds(const Item *item)
{
    vec3s center = glms_vec3(item->matrix.col[3]);
    float radius = sprite_radius(item);
    return (Bounds){glms_vec3_subs(center, radius), glms_vec3_adds(center, radius)};
}

void sprite_face_camera(Item *item, const View *view)
{
    vec4s *axes = item->matrix.col;
    vec3s size = size_of(item);
    size.x *= item->is_mirrored ? -1 : 1;
    // In Ry Rx Rz, how steeply its two axes rise gives the angle about Z, whichever way a parent has turned.
    vec2s roll = {{axes[1].y / size.y, axes[0].y / size.x}};
    roll = glms_vec2_norm(roll) > 1e-4f ? glms_vec2_normalize(roll) : (vec2s){{1, 0}};
    vec3s right = glms_vec3_muladds(view->right, roll.x, glms_vec3_scale(view->up, roll.y));
    vec3s up = glms_vec3_muladds(view->right, -roll.y, glms_vec3_scale(view->up, roll.x));
    axes[0] = glms_vec4(glms_vec3_scale(right, size.x), 0);
    axes[1] = glms_vec4(glms_vec3_scale(up, size.y), 0);
    axes[2] = glms_vec4(glms_vec3_scale(view->forward, -size.z), 0);
    item->geometry = item->geometry->sprite;
    item->bounds = bounds_transform(item->geometry->bounds, &item->matrix);
}
