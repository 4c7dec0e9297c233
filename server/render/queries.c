#include "render/queries.h"

#include "render/shadow/shadows.h"
#include "render/surface/data_pass.h"

// Effects take a blended surface for what is there once it hides half of what is behind it.
#define SOLID_ALPHA 0.5f

static GLuint drawn_once(Frame *frame, Target **picture, DataKind kind)
{
    if (!*picture)
        *picture = data_pass_draw(frame, &(DataPicture){.kind = kind, .least_alpha = SOLID_ALPHA});
    return (*picture)->color;
}

GLuint frame_depth_texture(Frame *frame)
{
    return drawn_once(frame, &frame->plan->depth_picture, DATA_DEPTH);
}

GLuint frame_normal_texture(Frame *frame)
{
    return drawn_once(frame, &frame->plan->normal_picture, DATA_NORMAL);
}

Target *frame_draw_objects(Frame *frame, StringList names, ObjectsPicture picture)
{
    return data_pass_draw(frame, &(DataPicture){.kind = DATA_CONSTANT,
                                                .writes_ids = picture == OBJECTS_IDS,
                                                .names = names,
                                                .ignores_walls = picture == OBJECTS_THROUGH_WALLS,
                                                .least_alpha = SOLID_ALPHA});
}

Bounds frame_object_bounds(const Frame *frame, StringList names)
{
    ItemList items = frame->plan->items;
    Bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < items.count; i++)
        if (item_is_named(&items.items[i], names))
            bounds = bounds_union(bounds, items.items[i].bounds);
    return bounds;
}

static const Light *find_sun(LightList lights)
{
    const Light *sun = NULL;
    for (const Light *light = lights.items; light < lights.items + lights.count; light++)
        if (light->type == LIGHT_DIRECTIONAL && (!sun || (light->cast_shadow && !sun->cast_shadow)))
            sun = light;
    return sun;
}

bool frame_sun(const Frame *frame, Sun *sun)
{
    const Light *light = find_sun(frame->plan->lighting.lights);
    if (light)
        *sun = (Sun){light->direction, light->light};
    return light;
}

AirShadow frame_air_shadow(Frame *frame, float distance)
{
    const Light *light = find_sun(frame->plan->lighting.lights);
    return light && light->cast_shadow ? shadows_draw_air(frame, light, distance) : (AirShadow){0};
}
