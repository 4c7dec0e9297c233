#include "world/labels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <cglm/struct/vec3.h>

#include "scene/suggest.h"
#include "world/lens.h"

enum { MOST_UNKNOWN_NAMES = 16 };

typedef struct {
    const char *name;
    Bounds bounds;
} NamedBounds;

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const NamedBounds *)left)->name, ((const NamedBounds *)right)->name);
}

typedef LIST_OF(NamedBounds) NamedBoundsList;

static NamedBounds *find_named(NamedBoundsList list, const char *name)
{
    if (list.count == 0)
        return NULL;
    return bsearch(&(NamedBounds){.name = name}, list.items, list.count, sizeof *list.items, compare_names);
}

// An item's own bounds are those of its turned box, so its vertices are visited only where they could add.
static Bounds grown_by(Bounds bounds, const Item *item)
{
    // By now these may have a mesh that depends on the view.
    if (GIVEN(item->owner->object, line) || GIVEN(item->owner->object, terrain))
        return bounds_union(bounds, item->bounds);
    for (int axis = 0; axis < 3; axis++) {
        vec3s direction = {0};
        direction.raw[axis] = 1;
        float *low = &bounds.min.raw[axis], *high = &bounds.max.raw[axis];
        if (item->bounds.min.raw[axis] < *low)
            *low = fminf(*low, -item_reach(item, glms_vec3_negate(direction)));
        if (item->bounds.max.raw[axis] > *high)
            *high = fmaxf(*high, item_reach(item, direction));
    }
    return bounds;
}

// One walk through the items serves all labels.
static NamedBoundsList bounds_of_objects(const World *world, Arena *arena)
{
    NamedBoundsList list = {0};
    for (size_t i = 0; i < world->scene->labels.count; i++)
        if (world->scene->labels.items[i].object)
            *LIST_PUSH(arena, &list) = (NamedBounds){world->scene->labels.items[i].object, BOUNDS_EMPTY};
    if (list.count == 0)
        return list;
    qsort(list.items, list.count, sizeof *list.items, compare_names);
    for (const Item *item = world->items.items; item < world->items.items + world->items.count; item++) {
        for (const Owner *owner = item->owner; owner; owner = owner->parent) {
            NamedBounds *named = owner->name ? find_named(list, owner->name) : NULL;
            if (named)
                named->bounds = grown_by(named->bounds, item);
        }
    }
    return list;
}

static void report_unknown(const FrameContext *context, NameSet names, const SceneLabel *keys)
{
    const char **known = ARENA_NEW(context->arena, const char *, names.sorted.count + 1);
    for (size_t i = 0; i < names.sorted.count; i++)
        known[i] = names.sorted.items[i];
    const char *nearest = nearest_name(keys->object, known);
    Place place = key_place(&keys->origin, "object", context->problem);
    if (nearest)
        place_fail(place, "no object is named \"%.60s\"; did you mean \"%.60s\"?", keys->object, nearest);
    else
        place_fail(place, "no object is named \"%.60s\"", keys->object);
}

// The pinhole picture that covers what the lens sees. The canvas is that only if there are items to draw.
static View lens_coverage(const FrameContext *context, const World *world)
{
    View pinhole = world->canvas.view;
    if (pinhole.is_distorted && world->scene->labels.count)
        lens_warp(context->arena, &world->view, context->most_side, &pinhole);
    return pinhole;
}

// Beyond what the lens sees, its formula folds points back into the frame.
static bool is_within_lens(const World *world, const View *pinhole, vec3s point)
{
    vec3s pixel = view_project(pinhole, point);
    return !world->view.is_distorted || (pixel.x >= 0 && pixel.y >= 0 && pixel.x <= (float)pinhole->width &&
                                         pixel.y <= (float)pinhole->height);
}

static bool find_place(const World *world, const View *pinhole, Label *label)
{
    const SceneLabel *keys = label->keys;
    label->place = keys->at;
    if (GIVEN(keys, at))
        return true;
    label->point = keys->position;
    if (keys->object) {
        if (bounds_is_empty(label->subject))
            return false;
        label->point = bounds_center(label->subject);
        label->point.y = label->subject.max.y;
    }
    if (fog_hides(world->fog_of_war, keys->hide_in_fog, label->point))
        return false;
    vec3s pixel = lens_project(&world->view, label->point);
    label->place = (vec2s){{pixel.x, pixel.y}};
    bool is_ahead = pixel.z > 0 || (world->view.orthographic && pixel.z >= MIN(world->view.near, 0));
    return is_ahead && isfinite(pixel.x) && isfinite(pixel.y) && is_within_lens(world, pinhole, label->point);
}

bool labels_place(FrameContext *context, World *world)
{
    const Scene *scene = world->scene;
    NamedBoundsList objects = bounds_of_objects(world, context->arena);
    world->labels = (LabelList){ARENA_NEW(context->arena, Label, scene->labels.count), scene->labels.count};
    View pinhole = lens_coverage(context, world);
    int unknown_names = 0;
    for (size_t i = 0; i < scene->labels.count && unknown_names < MOST_UNKNOWN_NAMES; i++) {
        const SceneLabel *keys = &scene->labels.items[i];
        Label *label = &world->labels.items[i];
        *label = (Label){.keys = keys,
                         .subject = keys->object ? find_named(objects, keys->object)->bounds : BOUNDS_EMPTY};
        if (keys->object && bounds_is_empty(label->subject) && !name_set_has(world->names, keys->object)) {
            report_unknown(context, world->names, keys);
            unknown_names++;
        }
        label->has_place = find_place(world, &pinhole, label);
        label->is_shown = label->has_place && keys->visible;
        if (!label_load(context->drawing, label))
            return false;
    }
    return unknown_names == 0;
}

static bool may_be_occluded(const Label *label)
{
    return label->is_shown && label->keys->occluded == OCCLUDED_HIDE;
}

bool labels_need_depth(LabelList labels)
{
    for (size_t i = 0; i < labels.count; i++)
        if (may_be_occluded(&labels.items[i]))
            return true;
    return false;
}

// A point on a sloping surface lies between the depths of the four pixel centres around it.
static float furthest_around(const View *view, const float *depth, vec2s place)
{
    float furthest = 0;
    for (int corner = 0; corner < 4; corner++) {
        float x = floorf(place.x + (corner & 1 ? 0.5f : -0.5f)),
              y = floorf(place.y + (corner & 2 ? 0.5f : -0.5f));
        bool is_inside = x >= 0 && y >= 0 && x < (float)view->width && y < (float)view->height;
        float value = is_inside ? depth[(size_t)y * view->width + (size_t)x] : 0;
        furthest = fmaxf(furthest, value == 0 ? INFINITY : value);
    }
    return furthest;
}

static bool is_occluded(const Label *label, const View *view, const float *depth)
{
    float own = view_project(view, label->point).z, surface = furthest_around(view, depth, label->place);
    float slack = 2 * view_pixel_size(view, own);
    if (surface >= own - slack)
        return false;
    vec3s ray =
        view->orthographic ? view->forward : glms_vec3_divs(glms_vec3_sub(label->point, view->position), own);
    vec3s hit = glms_vec3_muladds(ray, surface - own, label->point);
    return bounds_is_empty(label->subject) ||
           !bounds_overlap(label->subject, (Bounds){glms_vec3_subs(hit, slack), glms_vec3_adds(hit, slack)});
}

void labels_hide_occluded(LabelList labels, const View *view, const float *depth)
{
    for (Label *label = labels.items; label < labels.items + labels.count; label++)
        if (may_be_occluded(label))
            label->is_shown = !is_occluded(label, view, depth);
}
