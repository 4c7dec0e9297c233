// Catchers are grouped by their plane. For each plane the casters are drawn as columns, and rays toward the
// environment's light are marched through those. The result is a small map that does not depend on the view.
#include "render/contact_shadow.h"

#include <cglm/struct.h>

#include "gpu/program.h"
#include "render/environment.h"
#include "render/environment/columns.h"
#include "render/plan/camera.h"
#include "render/shadow/casters.h"

// How far a shadow goes from its caster, in the casters' height. A camera that frames the objects leaves
// little room around them, and the picture's edge must not cut the shadow.
#define REACH_IN_HEIGHTS 1.2f
#define FRAMED_REACH_IN_HEIGHTS 0.55f
// In such a picture it also fades toward the edges, over this many of the camera's margins.
#define FADE_IN_MARGINS 1.6f
// Columns times steps, for one ray. It sets a map's resolution, and so its cost.
#define MARCH_BUDGET 6e5f
#define FULL_BUDGET_PIXELS 5e5f
// The share of a full shadow that glass casts.
#define SEE_THROUGH_SHADOW 0.35f
enum { MOST_COLUMNS_ACROSS = 640, LEAST_REACH = 2, MOST_REACH = 112 }; // in texels

typedef struct {
    Floor floor;
    Target *map;  // NULL if nothing shades the floor
    mat4s matrix; // as in shaders/surface/contact_shadow.glsl
} ContactShadow;

typedef struct ContactShadows {
    LIST_OF(ContactShadow) list;
    int *numbers; // for each item of the plan: 1 + its index in the list, or 0
} ContactShadows;

static bool environment_casts(const Frame *frame)
{
    const Lighting *lighting = &frame->plan->lighting;
    if (!lighting->environment || lighting->environment_spec.intensity == 0)
        return false;
    if (GIVEN(&frame->scene->environment, cast_shadow))
        return frame->scene->environment.cast_shadow;
    bool has_casting_light = false;
    for (size_t i = 0; i < lighting->lights.count; i++)
        has_casting_light |= lighting->lights.items[i].cast_shadow;
    return !has_casting_light || !GIVEN(frame->scene, lights); // the default key light is part of the studio
}

// The normal of a sheet or a slab, on the side that is seen. False for anything thicker.
static bool flat_side(const Item *item, const View *view, vec3s *normal)
{
    vec3s size = bounds_size(item->geometry->mesh->bounds);
    const vec4s *columns = item->matrix.col;
    for (int axis = 0; axis < 3; axis++)
        size.raw[axis] *= glms_vec3_norm(glms_vec3(columns[axis]));
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        if (size.raw[axis] >= 0.1f * MIN(size.raw[u], size.raw[v]))
            continue;
        *normal = glms_vec3_normalize(glms_vec3_cross(glms_vec3_normalize(glms_vec3(columns[u])),
                                                      glms_vec3_normalize(glms_vec3(columns[v]))));
        vec3s sight =
            view->orthographic ? view->forward : glms_vec3_sub(bounds_center(item->bounds), view->position);
        *normal = glms_vec3_dot(*normal, sight) > 0 ? glms_vec3_negate(*normal) : *normal;
        return glms_vec3_norm2(*normal) > 0;
    }
    return false;
}

// Its top, or for a mesh with ups and downs, the level at which the casters stand in it.
static Floor floor_of(const Frame *frame, const Item *catcher, Bounds casters)
{
    vec3s normal;
    if (!flat_side(catcher, &frame->view, &normal))
        normal = GLMS_YUP;
    View down;
    view_aim(&down, glms_vec3_negate(normal), GLMS_YUP);
    Floor floor = {.axes = {.col = {down.right, down.up, normal}}, .origin = bounds_center(casters)};
    Bounds extent = floor_item_bounds(&floor, catcher);
    float level = extent.max.z;
    if (!catcher->geometry->is_shape && normal.y > 0.999f)
        level = CLAMP(casters.min.y - floor.origin.y, extent.min.z, extent.max.z);
    floor.origin = glms_vec3_muladds(normal, level, floor.origin);
    floor.extent = extent;
    return floor;
}

// Floors in one plane have the same axes and origin, for both follow from the plane and the casters.
static int number_of(ContactShadows *shadows, Arena *arena, const Floor *floor, float tolerance)
{
    for (size_t i = 0; i < shadows->list.count; i++) {
        Floor *known = &shadows->list.items[i].floor;
        if (glms_vec3_distance(known->axes.col[0], floor->axes.col[0]) < 1e-4f &&
            glms_vec3_distance(known->axes.col[2], floor->axes.col[2]) < 1e-4f &&
            glms_vec3_distance(known->origin, floor->origin) <= tolerance) {
            known->extent = bounds_union(known->extent, floor->extent);
            return (int)i + 1;
        }
    }
    LIST_PUSH(arena, &shadows->list)->floor = *floor;
    return (int)shadows->list.count;
}

static float choose_texel(Bounds box, float reach, float budget)
{
    vec3s size = bounds_size(box);
    float affordable = cbrtf(size.x) * cbrtf(size.y) * cbrtf(reach / budget);
    return MAX(affordable, MAX(MAX(size.x, size.y) / MOST_COLUMNS_ACROSS, reach / MOST_REACH));
}

static Occlusion occlusion_on(Frame *frame, Arena *arena, ColumnGrid grid, int reach)
{
    const Lighting *lighting = &frame->plan->lighting;
    SkyRays rays =
        environment_rays(arena, lighting->environment, &lighting->environment_spec, &grid.floor->axes);
    Columns columns = columns_draw(frame, arena, &grid);
    Occlusion all = occlusion_of(arena, &columns, rays, reach);
    if (!floor_has_see_through_caster(grid.floor, frame->plan->items))
        return all;
    grid.is_opaque_only = true;
    columns = columns_draw(frame, arena, &grid);
    Occlusion opaque = occlusion_of(arena, &columns, rays, reach);
    for (size_t i = 0; i < (size_t)all.width * all.depth; i++)
        all.shares[i] = glm_lerp(opaque.shares[i], all.shares[i], SEE_THROUGH_SHADOW);
    return all;
}

static void draw_shadow(Frame *frame, ContactShadow *shadow, float budget)
{
    const Floor *floor = &shadow->floor;
    Bounds box = floor_caster_bounds(floor, frame->plan->items);
    if (bounds_is_empty(box))
        return;
    box.max.z *= 1.01f; // the highest face must not be clipped
    bool is_framed = camera_is_automatic(&frame->scene->camera);
    float reach = (is_framed ? FRAMED_REACH_IN_HEIGHTS : REACH_IN_HEIGHTS) * box.max.z;
    vec3s around = {{reach, reach, INFINITY}};
    box = bounds_intersection(
        box, (Bounds){glms_vec3_sub(floor->extent.min, around), glms_vec3_add(floor->extent.max, around)});
    if (bounds_is_empty(box))
        return;
    float texel = choose_texel(box, reach, budget);
    if (!isnormal(texel))
        return;
    int reach_texels = MAX((int)(reach / texel), LEAST_REACH);

    Arena scratch = {0};
    Occlusion map = occlusion_on(frame, &scratch, (ColumnGrid){floor, box, texel, false}, reach_texels);
    shadow->map = target_upload(frame->context->gpu,
                                (TargetShape){.width = map.width, .height = map.depth, .color = GL_R16F},
                                GL_RED, GL_FLOAT, map.shares);
    arena_free(&scratch);

    vec3s span = glms_vec3_scale((vec3s){{map.width, map.depth, reach_texels}}, texel);
    vec3s corner = {{box.min.x - map.margin * texel, box.min.y - map.margin * texel, 0}};
    mat4s to_map =
        glms_translate(glms_scale_make(glms_vec3_div(GLMS_VEC3_ONE, span)), glms_vec3_negate(corner));
    shadow->matrix = glms_mat4_mul(to_map, floor_matrix(floor, frame->view.position));
}

static bool catches(const Item *item)
{
    return item->surface->type == MATERIAL_SHADOW_CATCHER && item_receives_shadow(item);
}

void contact_shadows_draw(Frame *frame)
{
    FramePlan *plan = frame->plan;
    if (plan->contact_shadows || !environment_casts(frame))
        return;
    const Item *items = plan->items.items;
    Bounds casters = BOUNDS_EMPTY;
    bool has_catcher = false;
    for (size_t i = 0; i < plan->items.count; i++) {
        casters = item_casts_shadow(&items[i]) ? bounds_union(casters, items[i].bounds) : casters;
        has_catcher |= catches(&items[i]);
    }
    if (!has_catcher || bounds_is_empty(casters))
        return;

    Arena *arena = frame->context->arena;
    ContactShadows *shadows = plan->contact_shadows = ARENA_NEW(arena, ContactShadows, 1);
    shadows->numbers = ARENA_NEW(arena, int, plan->items.count);
    for (size_t i = 0; i < plan->items.count; i++) {
        if (catches(&items[i])) {
            Floor floor = floor_of(frame, &items[i], casters);
            shadows->numbers[i] =
                number_of(shadows, arena, &floor, 1e-3f * glms_vec3_min(bounds_size(casters)));
        }
    }
    // A thumbnail needs less detail, and a flight of stairs shares the budget of a few floors.
    float pixels = (float)frame->view.width * (float)frame->view.height;
    float budget =
        MARCH_BUDGET * CLAMP(pixels / FULL_BUDGET_PIXELS, 0.1f, 1) * MIN(4.0f / shadows->list.count, 1);
    for (size_t i = 0; i < shadows->list.count; i++)
        draw_shadow(frame, &shadows->list.items[i], budget);
}

int contact_shadow_number(const Frame *frame, const Item *catcher)
{
    const ContactShadows *shadows = frame->plan->contact_shadows;
    return shadows ? shadows->numbers[catcher - frame->plan->items.items] : 0;
}

static const ContactShadow *shadow_on(const Frame *frame, const Item *catcher)
{
    int number = contact_shadow_number(frame, catcher);
    const ContactShadow *shadow = number ? &frame->plan->contact_shadows->list.items[number - 1] : NULL;
    return shadow && shadow->map ? shadow : NULL;
}

void contact_shadow_append_defines(const Frame *frame, const Item *catcher, Buffer *defines)
{
    if (catcher->surface->receive_shadow && environment_casts(frame))
        buffer_append_text(defines, "#define ENVIRONMENT_CASTS\n");
    if (shadow_on(frame, catcher))
        buffer_append_text(defines, "#define CONTACT_SHADOW\n");
}

void contact_shadow_set_uniforms(const Frame *frame, const Item *catcher)
{
    const ContactShadow *shadow = shadow_on(frame, catcher);
    if (!shadow)
        return;
    uniform_texture(frame->context->gpu, "u_contact", shadow->map->color, SAMPLER_LINEAR);
    uniform_mat4("u_contact_matrix", &shadow->matrix);
    uniform_vec3("u_contact_normal", shadow->floor.axes.col[2]);
    const SceneCamera *camera = &frame->scene->camera;
    uniform_float("u_contact_fade", camera_is_automatic(camera) ? 2 * camera->margin * FADE_IN_MARGINS : 0);
}
