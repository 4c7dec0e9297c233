#include "render/chain/effect_scene.h"

#include <cglm/struct.h>
#include <string.h>

#include "render/chain/pictures.h"
#include "render/queries.h"
#include "render/textures.h"

static bool list_has_object(SceneObjectList objects, const char *name)
{
    for (size_t i = 0; i < objects.count; i++) {
        const SceneObject *object = &objects.items[i];
        if ((object->name && strcmp(object->name, name) == 0) || list_has_object(object->children, name))
            return true;
    }
    return false;
}

static bool has_object(void *frame, const char *name)
{
    return list_has_object(((const Frame *)frame)->scene->objects, name);
}

static Bounds bounds_of(void *frame, StringList names)
{
    return frame_object_bounds(frame, names);
}

static bool background_is_opaque(Frame *frame)
{
    const SceneBackground *background = &frame->scene->background;
    if (background->environment || background->color.a == 1)
        return true;
    // A photo that failed to load has been reported, and is not asked for again.
    if (!background->image.reference || background->fit == FIT_CONTAIN || frame->context->problem->status)
        return false;
    const Texture *photo = texture_of_asset(frame->context, background->image, TEXTURE_PHOTO);
    return photo && !photo->has_alpha;
}

// A camera may aim at a point just before its lens, or at nothing. Then the objects give the scale.
static float focus_depth(const Frame *frame)
{
    const View *view = &frame->view;
    float aim = view_project(view, view->target).z;
    if (!bounds_is_empty(frame->bounds)) {
        float nearest = INFINITY, farthest = -INFINITY;
        for (int corner = 0; corner < 8; corner++) {
            float depth = view_project(view, bounds_corner(frame->bounds, corner)).z;
            nearest = fminf(nearest, depth);
            farthest = fmaxf(farthest, depth);
        }
        if (farthest > 0)
            aim = aim > 0 ? CLAMP(aim, nearest, farthest) : (fmaxf(nearest, 0) + farthest) / 2;
    }
    return aim > 0 ? aim : 1;
}

EffectScene effect_scene_of(Frame *frame)
{
    const View *view = &frame->view;
    const Scene *scene = frame->scene;
    Sun sun = {0};
    bool has_sun = frame_sun(frame, &sun);
    float depth = focus_depth(frame);
    return (EffectScene){
        .width = view->width,
        .height = view->height,
        .time = scene->time,
        .has_objects = scene->objects.count > 0,
        .is_opaque = background_is_opaque(frame),
        .allow_shaders = frame->context->allow_shaders,
        .orthographic = view->orthographic,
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
        .bounds = frame->bounds,
        .has_sun = has_sun,
        .sun_direction = sun.direction,
        .sun_light = sun.light,
        .renderer = frame,
        .has_object = has_object,
        .bounds_of = bounds_of,
        .load = picture_load,
    };
}
