#include "world/world.h"

#include "world/camera.h"
#include "world/detail.h"
#include "world/framing.h"
#include "world/labels.h"
#include "world/model_parts.h"
#include "world/order.h"
#include "world/picture_sizes.h"

// An automatic camera frames the objects as they are at time 0, so that it stands still while they move.
static bool find_framed(FrameContext *context, const World *world, const Placement *now, ItemList *framed)
{
    const Scene *scene = world->scene;
    *framed = now->items;
    if (!camera_is_automatic(&scene->camera) || !(scene->at_start != scene || now->is_unlike_measured))
        return true;
    // What comes and goes in the fog of war would move the camera, and so give itself away.
    bool leaves_out_hiders = world->fog_of_war && scene->animations.count;
    if (scene->time == 0 && !now->is_unlike_measured && !leaves_out_hiders)
        return true;
    Placement at_start;
    if (!place_objects(context, scene->at_start, MEASURING_TIME, world->fog_of_war, &at_start))
        return false;
    *framed = (ItemList){.items = at_start.items.items};
    for (size_t i = 0; i < at_start.items.count; i++)
        if (!leaves_out_hiders || !at_start.items.items[i].owner->hide_in_fog)
            framed->items[framed->count++] = at_start.items.items[i];
    return true;
}

static bool place_camera(FrameContext *context, const Placement *placement, World *world)
{
    CameraSubject subject = {.scene = world->scene, .background = &world->background, .placement = placement};
    if (!find_framed(context, world, placement, &subject.framed))
        return false;
    world->bounds = subject.bounds = framing_bounds(subject.framed);
    return camera_resolve(&subject, &world->view, context->problem);
}

// Rays find a displaced mesh as it is, but cannot run the other hooks.
static void warn_of_untraced_hooks(ItemList items, Problem *problem)
{
    const MaterialHooks *last = NULL;
    for (const Item *item = items.items; item < items.items + items.count; item++) {
        const MaterialHooks *hooks = item->material->hooks;
        if (hooks && hooks != last && (hooks->code->changes_surface || hooks->code->changes_light))
            place_warn((Place){.problem = problem, .subject = hooks->place.pointer},
                       "in traced light, shadows, reflections and bounced light see this material without "
                       "its \"surface\" and \"light\", and \"light\" is not called for area lights");
        last = hooks;
    }
}

World *world_build(FrameContext *context, const Scene *scene)
{
    World *world = ARENA_NEW(context->arena, World, 1);
    View *view = &world->view;
    world->scene = scene;
    bool has_stage = background_load(context, scene, &world->background, &view->width, &view->height) &&
                     fog_of_war_resolve(context, scene, (vec2s){{(float)view->width, (float)view->height}},
                                        &world->fog_of_war);
    Placement placement;
    if (!place_objects(context, scene, scene->time, world->fog_of_war, &placement) || !has_stage ||
        !place_camera(context, &placement, world))
        return NULL;
    world->items = placement.items;
    world->names = name_set(placement.names, context->arena);
    world->canvas = canvas_for(context, view, scene->output.antialias, world->items.count > 0);
    lighting_resolve(context, scene, view, world->items, placement.lights, &world->lighting);
    if (!detail_choose(context, view, &world->canvas, world->lighting.lights, world->items))
        return NULL;
    if (scene->lighting == LIGHTING_TRACED)
        warn_of_untraced_hooks(world->items, context->problem);
    order_items(&world->items, view, context->arena);
    decals_place(context, scene, world->fog_of_war, &placement, world->names, &world->decals);
    labels_place(context, world);
    return pictures_fit_view(context, world) ? world : NULL;
}
