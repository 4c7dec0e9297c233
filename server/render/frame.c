#include "render/frame.h"

#include <cglm/struct/vec3.h>

#include "base/limit.h"
#include "render/chain.h"
#include "render/fog_of_war.h"
#include "render/plan/camera.h"
#include "render/plan/contents.h"
#include "render/plan/framing.h"
#include "render/plan/lighting.h"
#include "render/plan/order.h"
#include "render/plan/shapes.h"
#include "render/surface/background.h"
#include "render/surface/decals.h"

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, MOST_ENLARGEMENT = 16 };

static bool choose_size(Frame *frame)
{
    const SceneOutput *output = &frame->scene->output;
    vec2s photo = background_image_size(frame->plan->background);
    double width = photo.x > 0 ? photo.x : DEFAULT_WIDTH, height = photo.x > 0 ? photo.y : DEFAULT_HEIGHT;
    double aspect = width / height;
    if (GIVEN(output, width) || GIVEN(output, height)) {
        width = GIVEN(output, width) ? output->width : MAX(round(output->height * aspect), 1);
        height = GIVEN(output, height) ? output->height : MAX(round(output->width / aspect), 1);
    }
    Place place = {frame->context->problem, "/output", NULL};
    if (!limit_allows_image(width, height, place))
        return false;
    int side = frame->context->gpu->max_texture_size;
    if (MAX(width, height) > side)
        return place_fail(place, "this renderer's pictures end at %d pixels a side", side);
    frame->view.width = (int)width;
    frame->view.height = (int)height;
    return true;
}

// An automatic camera frames the objects as they are at time 0, so that it stands still while they move.
static bool gather_framed(Frame *frame, Scene *scene, const Contents *now, ItemList *framed)
{
    *framed = now->items;
    if (!camera_is_automatic(&scene->camera) || !(scene->animations.count || now->has_animated_model))
        return true;
    // What comes and goes in the fog of war would move the camera, and so give itself away.
    bool leaves_out_hiders = frame->fog_of_war && scene->animations.count;
    float time = scene->time;
    if (time == 0 && !leaves_out_hiders)
        return true;
    Contents at_start;
    scene_set_time(scene, 0);
    bool gathered = contents_gather(frame, &at_start);
    scene_set_time(scene, time);
    if (!gathered)
        return false;
    *framed = (ItemList){.items = at_start.items.items};
    for (size_t i = 0; i < at_start.items.count; i++)
        if (!leaves_out_hiders || !at_start.items.items[i].node->hide_in_fog)
            framed->items[framed->count++] = at_start.items.items[i];
    return true;
}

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
static float shadow_enlargement(const Frame *frame, const Item *item)
{
    float most = 1;
    for (size_t i = 0; item->surface->cast_shadow && i < frame->scene->lights.count; i++) {
        const SceneLight *light = &frame->scene->lights.items[i];
        if (light->cast_shadow && light->type != LIGHT_DIRECTIONAL)
            most = fmaxf(most, glms_vec3_distance(light->position, frame->view.target) /
                                   glms_vec3_distance(light->position, bounds_center(item->bounds)));
    }
    return fminf(most, MOST_ENLARGEMENT);
}

static bool cull_and_choose_detail(Frame *frame)
{
    const Canvas *canvas = frame->plan->canvas;
    ItemList items = frame->plan->items;
    Frustum frustum = view_frustum(&canvas->view);
    Geometry *shapes[SHAPE_COUNT][SHAPE_DETAIL_LEVELS] = {0};
    double triangles = 0;
    for (Item *item = items.items; item < items.items + items.count; item++) {
        item->is_in_view = frustum_touches(&frustum, item->bounds);
        if (item->geometry->is_shape) {
            Shape shape = item->geometry->shape;
            float pixels = pixels_across(item, &canvas->view) * shadow_enlargement(frame, item);
            int detail = shape_detail(shape, pixels * (float)canvas->supersampling);
            if (!shapes[shape][detail])
                shapes[shape][detail] = geometry_of_shape(frame->context, shape, detail);
            item->geometry = shapes[shape][detail];
        }
        triangles += ceil((double)item->geometry->mesh->index_count / 3);
    }
    return limit_allows(LIMIT_TRIANGLES, triangles, (Place){frame->context->problem, "/objects", NULL});
}

static bool plan_view(Frame *frame, Scene *scene, const Contents *contents)
{
    FramePlan *plan = frame->plan;
    ItemList framed;
    if (!gather_framed(frame, scene, contents, &framed))
        return false;
    frame->bounds = framing_bounds(framed);
    if (!camera_resolve(frame, contents, framed))
        return false;
    plan->items = contents->items;
    camera_fit_planes(&frame->view, plan->items);
    plan->canvas = canvas_plan(frame);
    if (!cull_and_choose_detail(frame))
        return false;
    order_items(&plan->items, &frame->view, frame->context->arena);
    return true;
}

Frame *frame_plan(RenderContext *context, Scene *scene)
{
    Frame *frame = ARENA_NEW(context->arena, Frame, 1);
    *frame = (Frame){.context = context, .scene = scene, .plan = ARENA_NEW(context->arena, FramePlan, 1)};
    frame->plan->background = background_load(context, scene);
    bool has_stage = frame->plan->background && choose_size(frame) && fog_of_war_plan(frame);
    // Each step runs if it can at all, so that one reply names as many wrong assets as possible.
    Contents contents;
    if (!contents_gather(frame, &contents) || !has_stage || !plan_view(frame, scene, &contents))
        return NULL;
    bool is_lit = lighting_plan(frame, contents.lights), has_decals = decals_plan(frame);
    frame->chain = chain_plan(frame);
    return is_lit && has_decals && frame->chain ? frame : NULL;
}
