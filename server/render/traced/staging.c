#include "render/traced/staging.h"

#include <cglm/struct.h>

#include "base/limit.h"
#include "world/environment/source.h"

enum { LEAST_PANORAMA_WIDTH = 256, MOST_PANORAMA_WIDTH = 2048 };

// `shadow_softness` is the width of the penumbra this far behind its caster, in metres.
#define SOFTNESS_DISTANCE 1.0f

typedef struct {
    uintptr_t key; // the ItemMaterial's address
    uint32_t number;
    bool is_numbered;
} NumberedMaterial;

uint32_t staging_material_number(FrameContext *context, const ItemMaterial *material)
{
    return INTERN(context->values, NumberedMaterial, &(uintptr_t){(uintptr_t)material})->number;
}

static bool load_swatch(FrameContext *context, const Bitmap *bitmap, const Swatch **swatch)
{
    if (!bitmap)
        return true;
    Digest key = digest_with_text(bitmap->key, "swatch");
    *swatch = cache_find(context->cache, key);
    if (!*swatch) {
        Arena scratch = {0};
        Mipmaps texels = bitmap->kept->texels;
        if (texels.count || bitmap_decode(context, bitmap, &scratch, &texels)) {
            Swatch *made = swatch_new(&texels, bitmap->kind != BITMAP_DATA);
            *swatch = cache_add(context->cache, key, made, made->arena.size, swatch_free);
        }
        arena_free(&scratch);
    }
    return *swatch && limit_allows(LIMIT_DECODED, (double)context->cache->round_size,
                                   (Place){context->problem, "/lighting", NULL});
}

static Finish finish_of(const ItemMaterial *material)
{
    if (material->is_catcher)
        return FINISH_CATCHER;
    if (!material->is_seen)
        return FINISH_UNSEEN;
    return material->type == MATERIAL_STANDARD ? FINISH_STANDARD
           : material->is_lit                  ? FINISH_LAMBERT
                                               : FINISH_UNLIT;
}

static bool add_material(FrameContext *context, const ItemMaterial *source, Staging *staging)
{
    NumberedMaterial *numbered = INTERN(context->values, NumberedMaterial, &(uintptr_t){(uintptr_t)source});
    if (numbered->is_numbered)
        return true;
    *numbered = (NumberedMaterial){numbered->key, (uint32_t)staging->materials.count, true};
    PropMaterial *material = LIST_PUSH(context->arena, &staging->materials);
    *material = (PropMaterial){
        .finish = finish_of(source),
        .material = source->pbr,
        .receives_shadow = source->receive_shadow,
        .has_coat = source->layers & LAYER_CLEARCOAT,
        .has_volume = source->is_glass && source->layers & LAYER_VOLUME,
        .has_mirror = source->reflectivity > 0,
        .reflectivity = source->reflectivity,
        .is_additive = source->blend == BLEND_ADD,
        .is_multiplying = source->blend == BLEND_MULTIPLY,
    };
    if (!source->is_lit || !source->is_seen)
        material->material.emissive = GLMS_VEC3_ZERO;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (SCENERY_SLOTS >> slot & 1 &&
            !load_swatch(context, source->bitmaps[slot], &material->swatches[slot]))
            return false;
    return true;
}

static const Dissolve *dissolve_of(const Item *item, vec3s eye, Arena *arena)
{
    const SceneDissolve *keys = &item->material->dissolve;
    vec4s sweep = item->dissolve->sweep;
    Dissolve *dissolve = ARENA_NEW(arena, Dissolve, 1);
    *dissolve = (Dissolve){
        .to_noise = glms_translate(item->dissolve->world_to_noise, eye),
        .sweep = {sweep.x, sweep.y, sweep.z, sweep.w + glms_vec3_dot(glms_vec3(sweep), eye)},
        .has_sweep = item->material->dissolve_sweeps,
        .amount = keys->amount,
        .edge = keys->edge_width,
        .seed = (uint32_t)keys->seed,
        .glow = float4_of(glms_vec3(color_premultiplied(keys->edge_color))) * keys->edge_intensity,
    };
    return dissolve;
}

static mat4s from_eye(mat4s matrix, vec3s remainder, vec3s eye)
{
    matrix.col[3] = glms_vec4(glms_vec3_add(glms_vec3_sub(glms_vec3(matrix.col[3]), eye), remainder), 1);
    return matrix;
}

static void add_prop(FrameContext *context, const Item *item, vec3s eye, Staging *staging)
{
    const Geometry *geometry = item->geometry;
    PropMaterial *material = &staging->materials.items[staging_material_number(context, item->material)];
    if (geometry->mesh->topology != TOPOLOGY_TRIANGLES || geometry->mesh->index_count < 3 ||
        (material->finish == FINISH_UNSEEN && !item->casts_shadow))
        return;
    *LIST_PUSH(context->arena, &staging->scenery.props) = (Prop){
        .mesh = geometry->mesh,
        .key = geometry->has_key ? &geometry->key : NULL,
        .matrix = from_eye(item->matrix, item->remainder, eye),
        .color = {item->color.r, item->color.g, item->color.b, item->color.a},
        .material = material,
        .texture_offset = item->texture_offset,
        .dissolve = item->dissolve ? dissolve_of(item, eye, context->arena) : NULL,
        .casts_shadow = item->casts_shadow,
        .receives_decals = item->has_decals,
        .receives_fog = !item->ignores_fog_of_war,
        .item = item->index,
        .queue = item->material->queue,
    };
}

static bool add_decal(FrameContext *context, const Decal *source, vec3s eye, Scenery *scenery)
{
    vec4s color = color_linear(source->keys->color);
    PropDecal *decal = LIST_PUSH(context->arena, &scenery->decals);
    *decal = (PropDecal){
        .to_local = glms_mat4_inv(from_eye(source->matrix, GLMS_VEC3_ZERO, eye)),
        .up = unit3(float4_at(source->matrix.raw[1])),
        .color = {color.r, color.g, color.b, color.a * source->keys->opacity},
        .max_angle = source->keys->max_angle < 180 ? glm_rad(source->keys->max_angle) : INFINITY,
        .first = source->first,
        .end = source->end,
        .last_queue = source->last_queue,
    };
    return load_swatch(context, source->bitmap, &decal->swatch);
}

static Lamp lamp_of(const Light *light, vec3s eye)
{
    LightCone cone = light_cone(light);
    Lamp lamp = {
        .kind = light->type == LIGHT_DIRECTIONAL ? LAMP_SUN
                : light->type == LIGHT_AREA      ? LAMP_PANEL
                                                 : LAMP_BULB,
        .casts_shadow = light->cast_shadow,
        .light = float4_of(light->light),
        .position = float4_of(glms_vec3_sub(light->position, eye)),
        .direction = float4_of(light->direction),
        .spread = tanf(glm_rad(light->angular_diameter / 2)),
        .radius = light->radius,
        .range = light->range,
        .cone_scale = cone.scale,
        .cone_offset = cone.offset,
    };
    if (lamp.spread == 0 && lamp.radius == 0)
        lamp.spread = MIN(light->shadow_softness / (2 * SOFTNESS_DISTANCE), 1);
    if (light->type == LIGHT_AREA) {
        View aim;
        view_aim(&aim, light->direction, GLMS_YUP);
        lamp.width = float4_of(aim.right) * light->size.x;
        lamp.height = float4_of(aim.up) * light->size.y;
    }
    return lamp;
}

static int dome_width(const LightImage *image)
{
    int width = LEAST_PANORAMA_WIDTH;
    while (width < MIN(image->width, MOST_PANORAMA_WIDTH))
        width *= 2;
    return width;
}

static size_t dome_size(const FrameContext *context __attribute__((unused)), const LightImage *image)
{
    size_t width = (size_t)dome_width(image);
    return width * width / 2 * sizeof(Float4) + 3 * MIB;
}

static void *prepare_dome(const FrameContext *context __attribute__((unused)), const LightImage *image,
                          Arena *scratch)
{
    SphereMap map = environment_source_map(scratch, image, dome_width(image));
    return dome_new(&(LightMap){map.width, map.height, map.texels});
}

static bool add_surroundings(FrameContext *context, const Lighting *lighting, Scenery *scenery)
{
    static const EnvironmentForm form = {"traced dome", dome_size, prepare_dome, dome_free};
    const SceneEnvironment *keys = &lighting->environment;
    float turn = keys->rotation / 360;
    scenery->surroundings = (Surroundings){
        .dome = lighting->has_environment ? environment_in_form(context, keys, &form) : NULL,
        .intensity = keys->intensity,
        .turn = turn - floorf(turn),
        .ambient = float4_of(lighting->ambient),
    };
    scenery->spares_catchers = GIVEN(keys, cast_shadow) && !keys->cast_shadow;
    return scenery->surroundings.dome || !lighting->has_environment;
}

static Float4 fog_at(const void *context, Float4 position)
{
    const World *world = context;
    position += float4_of(world->view.position);
    vec4s cover = fog_of_war_cover(world->fog_of_war, (vec3s){{position[0], position[1], position[2]}});
    return (Float4){cover.r, cover.g, cover.b, cover.a};
}

bool staging_of(FrameContext *context, const World *world, Staging *staging)
{
    Scenery *scenery = &staging->scenery;
    vec3s eye = world->view.position;
    *staging = (Staging){.scenery = {
                             .exposure = world->lighting.exposure_gain,
                             .has_backdrop = !world->background.keys->environment,
                             .fog = world->fog_of_war ? fog_at : NULL,
                             .fog_context = world,
                         }};
    for (size_t i = 0; i < world->items.count; i++)
        if (!add_material(context, world->items.items[i].material, staging))
            return false;
    for (size_t i = 0; i < world->items.count; i++)
        add_prop(context, &world->items.items[i], eye, staging);
    for (size_t i = 0; i < world->decals.count; i++)
        if (!add_decal(context, &world->decals.items[i], eye, scenery))
            return false;
    for (size_t i = 0; i < world->lighting.lights.count; i++)
        *LIST_PUSH(context->arena, &scenery->lamps) = lamp_of(&world->lighting.lights.items[i], eye);
    return add_surroundings(context, &world->lighting, scenery);
}
