#include "render/effects/effect_scene.h"

#include <cglm/struct.h>

#include "render/effects/pictures.h"

static bool has_object(void *stage, const char *name)
{
    return name_set_has(((const Stage *)stage)->world->names, name);
}

static Bounds bounds_of(void *renderer, StringList names)
{
    const Stage *stage = renderer;
    return named_bounds(stage->world->items, name_set(names, stage->context->arena));
}

static double triangles_in_view(ItemList items)
{
    double corners = 0;
    for (const Item *item = items.items; item < items.items + items.count; item++)
        corners += item->is_in_view ? (double)item->geometry->mesh->index_count : 0;
    return corners / 3;
}

// A camera may aim at a point just before its lens, or at nothing. Then the objects give the scale.
static float focus_depth(const World *world)
{
    const View *view = &world->view;
    float aim = view_project(view, view->target).z;
    if (!bounds_is_empty(world->bounds)) {
        float nearest = INFINITY, farthest = -INFINITY;
        for (int corner = 0; corner < 8; corner++) {
            float depth = view_project(view, bounds_corner(world->bounds, corner)).z;
            nearest = fminf(nearest, depth);
            farthest = fmaxf(farthest, depth);
        }
        if (farthest > 0)
            aim = aim > 0 ? CLAMP(aim, nearest, farthest) : (fmaxf(nearest, 0) + farthest) / 2;
    }
    return aim > 0 ? aim : 1;
}

EffectScene effect_scene_of(const Stage *stage)
{
    const World *world = stage->world;
    const View *view = &world->view;
    const Scene *scene = world->scene;
    const Light *sun = world->lighting.sun;
    float depth = focus_depth(world);
    return (EffectScene){
        .width = view->width,
        .height = view->height,
        .time = scene->time,
        .has_objects = world->items.count > 0,
        .is_opaque = world->background.is_opaque,
        .allow_shaders = stage->context->allow_shaders,
        .orthographic = view->orthographic,
        .is_distorted = world->canvas.warp != NULL,
        .has_far = GIVEN(&scene->camera, far),
        .far = view->far,
        .eye = view->position,
        .right = view->right,
        .up = view->up,
        .forward = view->forward,
        .focal = view->focal,
        .center = view->center,
        .focus_depth = depth,
        .focus_span = view->height / view->focal.y * (view->orthographic ? 1 : depth),
        .triangles = triangles_in_view(world->items),
        .bounds = world->bounds,
        .most_side = stage->context->most_side,
        .has_glass = items_any(world->items, item_is_glass),
        .has_catchers = items_any(world->items, item_is_catcher),
        .has_photo = world->background.photo != NULL,
        .has_sun = sun != NULL,
        .sun_direction = sun ? sun->direction : GLMS_VEC3_ZERO,
        .sun_light = sun ? sun->light : GLMS_VEC3_ZERO,
        .renderer = (void *)stage,
        .has_object = has_object,
        .bounds_of = bounds_of,
        .load = picture_load,
    };
}
