#include "world/detail.h"

#include <cglm/struct.h>

#include "base/limit.h"
#include "world/lines.h"
#include "world/shapes.h"
#include "world/sprites.h"
#include "world/terrain.h"

enum { MOST_ENLARGEMENT = 16 };

// Shadows are cast by the same mesh that is seen, so a shape out of view has its detail by its distance too.
static float pixels_across(const Item *item, const View *view)
{
    float size = 0;
    for (int axis = 0; axis < 3; axis++) {
        bool is_straight =
            axis == 1 && (item->geometry->shape == SHAPE_CYLINDER || item->geometry->shape == SHAPE_CONE);
        size = is_straight ? size : fmaxf(size, glms_vec3_norm(glms_vec3(item->matrix.col[axis])));
    }
    vec3s nearest = glms_vec3_maxv(item->bounds.min, glms_vec3_minv(view->position, item->bounds.max));
    return size / view_pixel_size(view, fmaxf(glms_vec3_distance(nearest, view->position), size / 16));
}

// A lamp close behind a shape throws its outline, enlarged, onto what the camera looks at.
static float shadow_enlargement(const Item *item, const View *view, LightList lights)
{
    float most = 1;
    for (size_t i = 0; item->casts_shadow && i < lights.count; i++) {
        const Light *light = &lights.items[i];
        if (light->cast_shadow && light->type != LIGHT_DIRECTIONAL)
            most = fmaxf(most, glms_vec3_distance(light->position, view->target) /
                                   glms_vec3_distance(light->position, bounds_center(item->bounds)));
    }
    return fminf(most, MOST_ENLARGEMENT);
}

// Under lens distortion the canvas has smaller or larger pixels than the output.
static View in_output_pixels(View canvas, const View *output)
{
    float scale = output->focal.y / canvas.focal.y;
    canvas.width = (int)ceilf((float)canvas.width * scale);
    canvas.height = (int)ceilf((float)canvas.height * scale);
    canvas.focal = glms_vec2_scale(canvas.focal, scale);
    canvas.center = glms_vec2_scale(canvas.center, scale);
    return canvas;
}

static void fit_to_view(FrameContext *context, Item *item, const View *view, size_t most_triangles)
{
    if (item_is_unturned_sprite(item))
        sprite_face_camera(item, view);
    else if (item->geometry->line)
        line_face_camera(item, view, most_triangles, context->arena);
    else if (item->geometry->height_field)
        terrain_fit_to_view(item, view, most_triangles, context->arena);
}

bool detail_choose(FrameContext *context, const View *output, const Canvas *canvas, LightList lights,
                   ItemList items)
{
    const View *view = &canvas->view;
    View pinhole = in_output_pixels(*view, output);
    Frustum frustum = view_frustum(view);
    const Geometry *shapes[SHAPE_COUNT][SHAPE_DETAIL_LEVELS] = {0};
    double triangles = 0;
    for (Item *item = items.items; item < items.items + items.count; item++) {
        fit_to_view(context, item, &pinhole, (size_t)fmax(limits[LIMIT_TRIANGLES].value - triangles, 0));
        item->is_in_view = frustum_touches(&frustum, item->bounds);
        if (item->geometry->is_shape) {
            Shape shape = item->geometry->shape;
            float pixels = pixels_across(item, view) * shadow_enlargement(item, view, lights);
            int detail = shape_detail(shape, pixels * (float)canvas->supersampling);
            if (!shapes[shape][detail])
                shapes[shape][detail] = geometry_of_shape(context, shape, detail);
            item->geometry = shapes[shape][detail];
        }
        triangles += ceil((double)item->geometry->mesh->index_count / 3);
    }
    return limit_allows(LIMIT_TRIANGLES, triangles, (Place){context->problem, "/objects", NULL});
}
