#include "render/effects/fog_of_war.h"

#include <math.h>

#include "base/components.h"
#include "gpu/target.h"
#include "sight/edge_field.h"

FogReach fog_reach(const Stage *stage, const FogLayer *layer)
{
    const World *world = stage->world;
    if (FOG_OF_WAR_GIVES(layer->settings, affect_background)) {
        bool has_view = world->items.count || !camera_is_automatic(&world->scene->camera);
        return !layer->settings->affect_background ? FOG_ON_SURFACES
               : has_view                          ? FOG_ON_BACKGROUND_TOO
                                                   : FOG_ON_THE_FRAME;
    }
    if (!world->items.count)
        return FOG_ON_THE_FRAME;
    bool looks_down = world->view.orthographic && world->view.forward.y < -0.9999f;
    return world->background.photo && looks_down ? FOG_ON_BACKGROUND_TOO : FOG_ON_SURFACES;
}

static void plan_clouds(EffectPlan *plan, const FogLayer *layer, Point extent)
{
    const FogClouds *clouds = &layer->settings->clouds;
    double size = GIVEN(clouds, size) ? clouds->size : MAX(extent.x, extent.y) / 10;
    vec2s wind = {{(float)(0.19 * size), (float)(0.06 * size)}};
    TAKE_GIVEN(clouds, wind, &wind);
    float time = plan->scene->time;
    pass_vec4(plan->apply, "cloud_color",
              (vec4s){{clouds->color.r, clouds->color.g, clouds->color.b, clouds->color.a}});
    pass_vec2(plan->apply, "billows", (vec2s){{extent.x / size, extent.y / size}});
    pass_vec2(plan->apply, "drift", (vec2s){{wind.x / size * time, wind.y / size * time}});
    pass_float(plan->apply, "cloud_cover", clouds->cover);
    pass_float(plan->apply, "overhang", layer->overhang);
}

void fog_of_war_plan(const Stage *stage, EffectPlan *plan, bool is_drawn_later)
{
    const World *world = stage->world;
    const FogLayer *layer = fog_of_war_layer(world->fog_of_war, plan->effect);
    FogReach reach = fog_reach(stage, layer);
    if (reach == FOG_ON_SURFACES && world->background.photo)
        place_warn(
            plan_place(plan, "affect_background"),
            "the background image is not fogged; set \"affect_background\" to true if it shows the map");
    bool has_marks = is_drawn_later && world->items.count,
         has_clouds = FOG_OF_WAR_GIVES(layer->settings, clouds);
    plan_switch(plan, "flat", reach == FOG_ON_THE_FRAME);
    plan_switch(plan, "fogs_background", reach != FOG_ON_SURFACES);
    plan_switch(plan, "has_walls", layer->texels.by_walls && world->items.count);
    plan_switch(plan, "has_marks", has_marks);
    plan_switch(plan, "has_clouds", has_clouds);
    if (has_marks)
        pass_read(plan->apply, "marks", plan_picture(plan, (Picture){.kind = PICTURE_OBJECT_IDS}));

    const Grid *grid = &layer->map.grid;
    Point extent = grid_point(grid, grid->bounds.max);
    pass_vec2(plan->apply, "cells", (vec2s){{grid->width, grid->height}});
    pass_vec2(plan->apply, "corner", grid->bounds.min);
    pass_vec2(plan->apply, "scale", (vec2s){{1 / extent.x, 1 / extent.y}});
    pass_vec2(plan->apply, "decode",
              (vec2s){{EDGE_FIELD_ZERO / 255.0f, layer->field_depth * 255 / (255 - EDGE_FIELD_ZERO)}});
    pass_float(plan->apply, "softness", layer->softness);
    pass_float(plan->apply, "transition", layer->transition);
    if (has_clouds)
        plan_clouds(plan, layer, extent);
}

// Once a frame for each set of texels.
static GLuint grid_texture(const Stage *stage, const Grid *grid, const uint8_t *texels, GLenum format,
                           GLenum channels)
{
    typedef struct {
        const uint8_t *key;
        GLuint texture;
    } UploadedGrid;
    UploadedGrid *uploaded = INTERN(stage->context->values, UploadedGrid, &texels);
    TargetShape shape = {.width = grid->width, .height = grid->height, .color = format};
    if (!uploaded->texture && texels)
        uploaded->texture = target_upload(stage->gpu, shape, channels, GL_UNSIGNED_BYTE, texels)->color;
    return uploaded->texture;
}

void fog_of_war_add_uniforms(const Stage *stage, const Effect *effect, const char *prefix, Uniforms *uniforms)
{
    const FogLayer *layer = fog_of_war_layer(stage->world->fog_of_war, effect);
    const Grid *grid = &layer->map.grid;
    Arena *arena = stage->context->arena;
    uniform_texture(uniforms, arena_printf(arena, "%sgrid", prefix),
                    grid_texture(stage, grid, layer->texels.edges, GL_RGBA8, GL_RGBA), SAMPLER_LINEAR);
    uniform_texture(uniforms, arena_printf(arena, "%sby_walls", prefix),
                    grid_texture(stage, grid, layer->texels.by_walls, GL_R8, GL_RED), SAMPLER_LINEAR);
}
