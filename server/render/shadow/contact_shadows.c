// Catchers are grouped by their plane. For each plane the casters are drawn as a height field, and rays
// toward the environment's light are marched through that. The result is a small map that does not depend on
// the view.
#include "render/shadow/contact_shadows.h"
#include "gpu/target.h"
#include "render/shadow/caster_heights.h"
#include "render/shadow/casters.h"

#include <stdlib.h>

#include <cglm/struct.h>

// How far a shadow goes from its caster, in the casters' height. A camera that frames the objects leaves
// little room around them, and the picture's edge must not cut the shadow.
#define REACH_IN_HEIGHTS 1.2f
#define FRAMED_REACH_IN_HEIGHTS 0.55f
// In such a picture it also fades toward the edges, over this many of the camera's margins.
#define FADE_IN_MARGINS 1.6f
// Texels times steps, for one ray. It sets a map's resolution, and so its cost.
#define MARCH_BUDGET 6e5f
#define FULL_BUDGET_PIXELS 5e5f
// The share of a full shadow that glass casts.
#define SEE_THROUGH_SHADOW 0.35f
enum { MOST_TEXELS_ACROSS = 640, LEAST_REACH = 2, MOST_REACH = 112 }; // in texels

typedef struct {
    Floor floor;
    Target *map;  // NULL if nothing shades the floor
    mat4s matrix; // as in shaders/surface/contact_shadow.glsl
} ContactShadow;

struct ContactShadows {
    LIST_OF(ContactShadow) list;
    Bounds reach;
    int *numbers; // for each item of the world: 1 + its index in the list, or 0
};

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

Floor floor_of_catcher(const View *view, const Item *catcher, Bounds casters)
{
    vec3s normal;
    if (!flat_side(catcher, view, &normal))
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
    return MAX(affordable, MAX(MAX(size.x, size.y) / MOST_TEXELS_ACROSS, reach / MOST_REACH));
}

typedef struct {
    Occlusion occlusion;
    Arena arena;
} KeptOcclusion;

static void release_occlusion(void *value)
{
    KeptOcclusion *kept = value;
    arena_free(&kept->arena);
    free(kept);
}

// The march depends on these alone, so the last frame's serves while only the camera or the colours change.
static Occlusion kept_occlusion(Cache *cache, Arena *scratch, const HeightField *field, SkyRays rays,
                                int reach)
{
    const float shape[] = {(float)field->width, (float)field->depth, field->height,
                           field->lean.x,       field->lean.y,       (float)reach};
    size_t texels = (size_t)field->width * field->depth;
    Digest key = digest_with(digest_with_text((Digest){0}, "floor occlusion"), shape, sizeof shape);
    key = digest_with(digest_with(key, field->bottoms, texels), field->tops, texels);
    key = rays.count ? digest_with(key, rays.items, rays.count * sizeof *rays.items) : key;
    KeptOcclusion *kept = cache_find(cache, key);
    if (!kept) {
        kept = allocated(malloc(sizeof *kept));
        *kept = (KeptOcclusion){.occlusion = occlusion_of(scratch, field, rays, reach)};
        size_t size = (size_t)kept->occlusion.width * kept->occlusion.depth * sizeof(float);
        kept->occlusion.shares = arena_copy(&kept->arena, kept->occlusion.shares, size);
        cache_add(cache, key, kept, size, release_occlusion);
    }
    return kept->occlusion;
}

static Occlusion occlusion_on(const Stage *stage, const Environment *environment, Arena *arena,
                              HeightGrid grid, int reach)
{
    const World *world = stage->world;
    SkyRays rays = environment_rays(arena, environment, &world->lighting.environment, &grid.floor->axes);
    HeightField field = caster_heights_draw(stage, arena, &grid);
    Occlusion all = kept_occlusion(stage->context->last_frame, arena, &field, rays, reach);
    if (!floor_has_see_through_caster(grid.floor, world->items))
        return all;
    grid.is_opaque_only = true;
    field = caster_heights_draw(stage, arena, &grid);
    Occlusion opaque = kept_occlusion(stage->context->last_frame, arena, &field, rays, reach);
    size_t count = (size_t)all.width * all.depth;
    float *mixed = ARENA_NEW(arena, float, count);
    for (size_t i = 0; i < count; i++)
        mixed[i] = glm_lerp(opaque.shares[i], all.shares[i], SEE_THROUGH_SHADOW);
    all.shares = mixed;
    return all;
}

// Returns the space in the world that it may darken.
static Bounds draw_shadow(const Stage *stage, const Environment *environment, ContactShadow *shadow,
                          float budget)
{
    const World *world = stage->world;
    const Floor *floor = &shadow->floor;
    Bounds box = floor_caster_bounds(floor, world->items);
    if (bounds_is_empty(box))
        return BOUNDS_EMPTY;
    box.max.z *= 1.01f; // the highest face must not be clipped
    bool is_framed = !isnan(camera_shadow_margin(&world->scene->camera));
    float reach = (is_framed ? FRAMED_REACH_IN_HEIGHTS : REACH_IN_HEIGHTS) * box.max.z;
    vec3s around = {{reach, reach, INFINITY}};
    box = bounds_intersection(
        box, (Bounds){glms_vec3_sub(floor->extent.min, around), glms_vec3_add(floor->extent.max, around)});
    if (bounds_is_empty(box))
        return BOUNDS_EMPTY;
    float texel = choose_texel(box, reach, budget);
    if (!isnormal(texel))
        return BOUNDS_EMPTY;
    int reach_texels = MAX((int)(reach / texel), LEAST_REACH);

    Arena scratch = {0};
    Occlusion map =
        occlusion_on(stage, environment, &scratch, (HeightGrid){floor, box, texel, false}, reach_texels);
    shadow->map =
        target_upload(stage->gpu, (TargetShape){.width = map.width, .height = map.depth, .color = GL_R16F},
                      GL_RED, GL_FLOAT, map.shares);
    arena_free(&scratch);

    vec3s span = glms_vec3_scale((vec3s){{map.width, map.depth, reach_texels}}, texel);
    vec3s corner = {{box.min.x - map.margin * texel, box.min.y - map.margin * texel, 0}};
    mat4s to_map =
        glms_translate(glms_scale_make(glms_vec3_div(GLMS_VEC3_ONE, span)), glms_vec3_negate(corner));
    shadow->matrix = glms_mat4_mul(to_map, floor_matrix(floor, world->view.position));
    mat4s to_world = glms_mat4_inv(floor_matrix(floor, GLMS_VEC3_ZERO));
    return bounds_transform((Bounds){{{corner.x, corner.y, -span.z}}, glms_vec3_add(corner, span)},
                            &to_world);
}

static bool catches(const Item *item)
{
    return item->material->is_catcher && item_receives_shadow(item);
}

const ContactShadows *contact_shadows_draw(const Stage *stage, const Environment *environment)
{
    const World *world = stage->world;
    const Item *items = world->items.items;
    Bounds casters = BOUNDS_EMPTY;
    bool has_catcher = false;
    for (size_t i = 0; i < world->items.count; i++) {
        casters = items[i].casts_shadow ? bounds_union(casters, items[i].bounds) : casters;
        has_catcher |= catches(&items[i]);
    }
    if (!has_catcher || bounds_is_empty(casters))
        return NULL;

    Arena *arena = stage->context->arena;
    ContactShadows *shadows = ARENA_NEW(arena, ContactShadows, 1);
    shadows->numbers = ARENA_NEW(arena, int, world->items.count);
    for (size_t i = 0; i < world->items.count; i++) {
        if (catches(&items[i])) {
            Floor floor = floor_of_catcher(&world->view, &items[i], casters);
            shadows->numbers[i] =
                number_of(shadows, arena, &floor, 1e-3f * glms_vec3_min(bounds_size(casters)));
        }
    }
    // A thumbnail needs less detail, and a flight of stairs shares the budget of a few floors.
    float pixels = (float)world->view.width * (float)world->view.height;
    float budget =
        MARCH_BUDGET * CLAMP(pixels / FULL_BUDGET_PIXELS, 0.1f, 1) * MIN(4.0f / shadows->list.count, 1);
    shadows->reach = BOUNDS_EMPTY;
    for (size_t i = 0; i < shadows->list.count; i++)
        shadows->reach =
            bounds_union(shadows->reach, draw_shadow(stage, environment, &shadows->list.items[i], budget));
    shadows->reach = bounds_intersection(shadows->reach, catcher_bounds(world->items));
    return shadows;
}

Bounds contact_shadows_reach(const ContactShadows *shadows)
{
    return shadows ? shadows->reach : BOUNDS_EMPTY;
}

int contact_shadow_number(const ContactShadows *shadows, size_t item)
{
    return shadows ? shadows->numbers[item] : 0;
}

void contact_shadow_add_uniforms(const Stage *stage, const ContactShadows *shadows, int number,
                                 Uniforms *uniforms)
{
    static const ContactShadow none = {0};
    const ContactShadow *shadow = number ? &shadows->list.items[number - 1] : &none;
    const SceneCamera *camera = &stage->world->scene->camera;
    uniform_texture(uniforms, "u_contact", shadow->map ? shadow->map->color : 0, SAMPLER_LINEAR);
    uniform_mat4(uniforms, "u_contact_matrix", &shadow->matrix);
    uniform_vec3(uniforms, "u_contact_normal", shadow->floor.axes.col[2]);
    uniform_float(uniforms, "u_contact_fade", 2 * fmaxf(camera_shadow_margin(camera), 0) * FADE_IN_MARGINS);
}
