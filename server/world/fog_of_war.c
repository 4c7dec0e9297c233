#include "world/fog_of_war.h"

#include <cglm/struct.h>
#include <math.h>

#include "sight/edge_field.h"

static bool is_fog_of_war(const Effect *effect)
{
    return effect->descriptor == &fog_of_war_effect && effect->enabled;
}

// A length of the settings in cells, or by default a share of the grid's longer side.
static float in_cells(const Grid *grid, bool is_given, float metres, float default_share)
{
    double cell = grid->width >= grid->height ? grid->cell.x : grid->cell.y;
    return is_given ? (float)fmin(metres / cell, 1e6) : (float)MAX(grid->width, grid->height) * default_share;
}

static bool make_texels(FrameContext *context, const FogSight *sight, FogLayer *layer)
{
    const FogOfWarSettings *settings = layer->settings;
    const FogClouds *clouds = &settings->clouds;
    const Grid *grid = &layer->map.grid;
    if (MAX(grid->width, grid->height) > context->most_side)
        return problem_at(context->problem, layer->effect->origin.pointer,
                          "this renderer draws fog-of-war grids of at most %d cells a side",
                          context->most_side);
    layer->softness = in_cells(grid, FOG_OF_WAR_GIVES(settings, softness), settings->softness, 1 / 128.0f);
    if (FOG_OF_WAR_GIVES(settings, clouds))
        layer->overhang = in_cells(grid, GIVEN(clouds, overhang), clouds->overhang, 1 / 48.0f);
    layer->field_depth = fmaxf(MAX(layer->softness, layer->overhang), 1) + 1;
    layer->texels = fog_sight_texels(&settings->source, sight, layer->field_depth, layer->transition < 1,
                                     context->last_frame);
    return true;
}

// At any moment, so that a sequence is not refused halfway.
static bool may_show_any(const Scene *scene, SceneObjectList objects)
{
    for (const SceneObject *object = objects.items; object < objects.items + objects.count; object++) {
        bool is_hidden = (!object->visible && !scene_animates(scene, &object->visible)) ||
                         (GIVEN(object, instances) && object->instances.count == 0);
        if (!is_hidden && (object_kind_count(object) > 0 || may_show_any(scene, object->children)))
            return true;
    }
    return false;
}

static bool resolve_layer(FrameContext *context, const Scene *scene, const FogContext *shared,
                          FogLayer *layer)
{
    const FogSource *source = &layer->settings->source;
    const FogSetup *setup = &source->setup;
    if (!source->map && !GIVEN(setup, bounds) && !GIVEN(setup, uvtt) && may_show_any(scene, scene->objects))
        return problem_at(context->problem, setup->origin.pointer,
                          "in a scene with objects, fog_of_war needs \"bounds\", \"uvtt\" or \"map\"");
    FogSight sight;
    if (!fog_sight_find(source, shared, &sight))
        return false;
    layer->map = sight.map;
    layer->transition = layer->settings->transition * (1 - (ceilf(source->step) - source->step));
    return !passes_include(&scene->output.pass, PASS_COLOR) || make_texels(context, &sight, layer);
}

bool fog_of_war_resolve(FrameContext *context, const Scene *scene, vec2s output_size,
                        const FogOfWar **resolved)
{
    *resolved = NULL;
    FogOfWar *fog = ARENA_NEW(context->arena, FogOfWar, 1);
    for (size_t i = 0; i < scene->effects.count; i++) {
        const Effect *effect = &scene->effects.items[i];
        if (is_fog_of_war(effect))
            *LIST_PUSH(context->arena, &fog->layers) =
                (FogLayer){.effect = effect, .settings = effect->settings};
    }
    if (!fog->layers.count)
        return true;

    FogContext shared = {.assets = context->assets,
                         .recent = context->last_frame,
                         .arena = context->arena,
                         .problem = context->problem,
                         .bounds = {.max = output_size},
                         .fog_count = (int)fog->layers.count};
    // The first failure ends it, so that a request which is too costly is not paid for in full.
    for (size_t i = 0; i < fog->layers.count; i++)
        if (!resolve_layer(context, scene, &shared, &fog->layers.items[i]))
            return false;
    *resolved = fog;
    return true;
}

const FogLayer *fog_of_war_layer(const FogOfWar *fog, const Effect *effect)
{
    for (size_t i = 0; fog && i < fog->layers.count; i++)
        if (fog->layers.items[i].effect == effect)
            return &fog->layers.items[i];
    return NULL;
}

// Whether in every layer the place is, at least half way, in this state or a better known one.
static bool is_at_least(const FogOfWar *fog, CellState state, vec3s origin)
{
    vec2s ground = {{origin.x, origin.z}};
    for (size_t i = 0; fog && i < fog->layers.count; i++) {
        const FogMap *map = &fog->layers.items[i].map;
        float transition = fog->layers.items[i].transition;
        bool was = fog_state_at(&map->previous, &map->grid, ground) >= state;
        bool is = fog_state_at(&map->current, &map->grid, ground) >= state;
        if (was * (1 - transition) + is * transition < 0.5f)
            return false;
    }
    return true;
}

bool fog_hides(const FogOfWar *fog, FogHiding rule, vec3s origin)
{
    return rule != HIDE_NEVER &&
           !is_at_least(fog, rule == HIDE_UNEXPLORED ? CELL_EXPLORED : CELL_VISIBLE, origin);
}

bool fog_layer_may_conceal(const FogLayer *layer)
{
    Color color = layer->settings->unexplored_color;
    bool is_black = color.r == 0 && color.g == 0 && color.b == 0;
    return !GIVEN(layer->effect, mask) && color.a == 1 &&
           (layer->settings->blend == FOG_BLEND_MIX || is_black);
}

// How visible and how explored a place is, as shaders/effects/fog_of_war.glsl finds it for level ground.
static vec2s sight_at(const FogLayer *layer, vec3s point)
{
    const Grid *grid = &layer->map.grid;
    Point place = grid_point(grid, (vec2s){{point.x, point.z}});
    int column, row;
    if (!grid_locate(grid, place, &column, &row))
        return (vec2s){0};
    float x = (float)CLAMP(place.x / grid->cell.x - 0.5, 0, grid->width - 1);
    float y = (float)CLAMP(place.y / grid->cell.y - 0.5, 0, grid->height - 1);
    float across = x - floorf(x), down = y - floorf(y), states[4];
    const uint8_t *texel = &layer->texels.edges[((size_t)y * grid->width + (size_t)x) * 4];
    size_t right = across > 0 ? 4 : 0, below = down > 0 ? (size_t)grid->width * 4 : 0;
    for (int i = 0; i < 4; i++, texel++) {
        float level = glm_lerp(glm_lerp(texel[0], texel[right], across),
                               glm_lerp(texel[below], texel[below + right], across), down);
        float inside = (level - EDGE_FIELD_ZERO) * layer->field_depth / (255 - EDGE_FIELD_ZERO);
        states[i] = glm_smoothstep(0, fmaxf(layer->softness, 1e-3f), inside);
    }
    return (vec2s){{glm_lerp(states[2], states[0], layer->transition),
                    glm_lerp(states[3], states[1], layer->transition)}};
}

vec4s fog_of_war_cover(const FogOfWar *fog, vec3s point)
{
    vec3s sum = {0}; // of sRGB values, premultiplied
    float passed = 1;
    for (size_t i = 0; fog && i < fog->layers.count; i++) {
        const FogLayer *layer = &fog->layers.items[i];
        if (!layer->texels.edges || GIVEN(layer->effect, mask))
            continue;
        vec2s sight = sight_at(layer, point);
        Color from = layer->settings->unexplored_color, to = layer->settings->explored_color;
        vec3s color = glms_vec3_lerp((vec3s){{from.r, from.g, from.b}}, (vec3s){{to.r, to.g, to.b}}, sight.y);
        float share = (1 - sight.x) * glm_lerp(from.a, to.a, sight.y);
        if (layer->settings->blend == FOG_BLEND_MULTIPLY) { // one share can stand only for its brightness
            share *= 1 - luminance(color);
            color = (vec3s){0};
        }
        sum = glms_vec3_add(glms_vec3_scale(sum, 1 - share), glms_vec3_scale(color, share));
        passed *= 1 - share;
    }
    if (passed == 1)
        return (vec4s){0};
    sum = glms_vec3_divs(sum, 1 - passed);
    return color_linear((Color){sum.r, sum.g, sum.b, 1 - passed});
}
