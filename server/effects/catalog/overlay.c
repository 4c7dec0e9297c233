#include "base/components.h"
#include "effects/filters.h"

typedef enum {
    BLEND_NORMAL,
    BLEND_ADD,
    BLEND_MULTIPLY,
    BLEND_SCREEN,
    BLEND_OVERLAY,
    BLEND_DARKEN,
    BLEND_LIGHTEN
} OverlayBlend;

typedef struct {
    Origin origin;
    vec2s min, max;
} OverlayRect;

typedef struct {
    Origin origin;
    Color color;
    AssetRef image;
    OverlayRect rect;
    float opacity;
    OverlayBlend blend;
} Overlay;

static const Field rect_fields[] = {
    {FIELD(OverlayRect, min, FIELD_VEC2), .required = true, RANGE(-1e6, 1e6), .unit = "pixels",
     .help = "The top left corner."},
    {FIELD(OverlayRect, max, FIELD_VEC2), .required = true, RANGE(-1e6, 1e6), .unit = "pixels",
     .help = "The bottom right corner."},
};

static void check_rect(const void *object, Problem *problem)
{
    const OverlayRect *rect = object;
    if (rect->max.x < rect->min.x || rect->max.y < rect->min.y)
        place_fail(key_place(&rect->origin, "max", problem),
                   "must not be below \"min\" in either coordinate");
}

static const FieldTable rect_table = {"overlay_rect", "The part of the frame that an overlay covers.",
                                      FIELDS(OverlayRect, rect_fields), .check = check_rect};

static const char *const blends[] = {"normal",  "add",    "multiply", "screen",
                                     "overlay", "darken", "lighten",  NULL};

static const Field fields[] = {
    {FIELD(Overlay, color, FIELD_COLOR),
     .help = "The colour to lay over the frame. With an image, it multiplies that."},
    {FIELD(Overlay, image, FIELD_PICTURE), .help = "The image to lay over the frame, stretched over `rect`."},
    {FIELD(Overlay, rect, FIELD_OBJECT), .table = &rect_table,
     .help = "Where it goes. By default, the whole frame."},
    {FIELD(Overlay, opacity, FIELD_NUMBER), "1", RANGE(0, 1), .help = "Multiplies its alpha."},
    {FIELD(Overlay, blend, FIELD_ENUM), "\"normal\"", .names = blends,
     .help = "As CSS's `mix-blend-mode`, where `add` is called `plus-lighter`."},
};

static void check(const void *settings, Problem *problem)
{
    const Overlay *overlay = settings;
    if (!GIVEN(overlay, color) && !GIVEN(overlay, image))
        problem_at(problem, overlay->origin.pointer, "an overlay needs \"color\" or \"image\"");
}

static const FieldTable table = {"overlay",
                                 "Lays a colour or an image over the frame, mixing sRGB values as CSS does.",
                                 FIELDS(Overlay, fields), .check = check};

static void plan_overlay(EffectPlan *plan, const void *settings)
{
    const Overlay *overlay = settings;
    Box2d rect = {.max = {{plan->scene->width, plan->scene->height}}};
    if (GIVEN(overlay, rect))
        rect = (Box2d){overlay->rect.min, overlay->rect.max};
    pass_vec4(plan->apply, "box", (vec4s){{rect.min.x, rect.min.y, rect.max.x, rect.max.y}});

    Color tint = {1, 1, 1, 1};
    TAKE_GIVEN(overlay, color, &tint);
    float alpha = tint.a * overlay->opacity;
    pass_vec4(plan->apply, "tint", (vec4s){{tint.r * alpha, tint.g * alpha, tint.b * alpha, alpha}});

    plan_switch(plan, "has_image", GIVEN(overlay, image));
    if (GIVEN(overlay, image)) {
        const Picture *placed = plan_placed_photo(plan, overlay->image, rect);
        pass_read_texels(plan->apply, "placed", placed);
        pass_vec2(plan->apply, "corner", placed->grid.corner);
    }
}

const EffectDescriptor overlay_effect = {
    .type = "overlay",
    .settings = &table,
    .example = "{\"color\": \"#ff8a3d\", \"blend\": \"overlay\", \"opacity\": 0.8}",
    .plan = plan_overlay,
    .mixes_srgb = true,
};
