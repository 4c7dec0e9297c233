#include "effects/filters.h"

typedef struct {
    Origin origin;
    StringList objects;
    Color color, hidden_color;
    float width, glow, glow_intensity;
    bool through_walls;
} Outline;

static const Field fields[] = {
    {FIELD(Outline, objects, FIELD_STRINGS),
     .help = "The names of the objects to outline, as one shape and with their children. Without it, each "
             "object with an `id` of its own gets a line."},
    {FIELD(Outline, color, FIELD_COLOR), "\"#ffb000\"", .help = "The colour of the line and its glow."},
    {FIELD(Outline, width, FIELD_NUMBER), RANGE(0, 128), .unit = "pixels",
     .help = "The width of the line, which lies outside the shape. By default, 0.5% of the frame's shorter "
             "side, and at least 2."},
    {FIELD(Outline, glow, FIELD_NUMBER), "0", RANGE(0, 1024), .unit = "pixels",
     .help = "How far a glow reaches from the line."},
    {FIELD(Outline, glow_intensity, FIELD_NUMBER), "0.6", RANGE(0, 10),
     .help = "The glow's opacity beside the line."},
    {FIELD(Outline, through_walls, FIELD_BOOL), "false",
     .help = "Outlines the whole of the named objects, also where others hide them."},
    {FIELD(Outline, hidden_color, FIELD_COLOR),
     .help = "With `through_walls`, the colour around hidden parts. By default, `color`."},
};

static void check(const void *settings, Problem *problem)
{
    const Outline *outline = settings;
    if (outline->through_walls && !GIVEN(outline, objects))
        place_fail(key_place(&outline->origin, "through_walls", problem),
                   "needs \"objects\", to tell them from the walls");
    if (GIVEN(outline, hidden_color) && !outline->through_walls)
        place_warn(key_place(&outline->origin, "hidden_color", problem),
                   "an outline's \"hidden_color\" shows only with \"through_walls\"");
}

static const FieldTable table = {"outline", "Draws a line, and a glow, around objects.",
                                 FIELDS(Outline, fields), .check = check};

static const Picture *objects_picture(EffectPlan *plan, PictureKind kind, StringList names)
{
    return plan_picture(plan,
                        (Picture){.kind = kind, .is_grey = kind != PICTURE_OBJECT_IDS, .objects = names});
}

static EffectPass *pass_near_edges(EffectPlan *plan, const char *function, const Picture *changes,
                                   vec2s margin, double samples)
{
    const Picture *tiles = plan_tiles_near(plan, changes, margin);
    EffectPass *pass = plan_pass(plan, function, plan_grid(plan, 1));
    pass_keep_to_tiles(pass, tiles);
    pass->samples = samples;
    return pass;
}

// The distance to the shape is found along rows, and then from those along columns.
static const Picture *plan_line(EffectPlan *plan, const Outline *outline, float width)
{
    bool by_id = !GIVEN(outline, objects);
    const Picture *seen =
        objects_picture(plan, by_id ? PICTURE_OBJECT_IDS : PICTURE_OBJECTS, outline->objects);
    const Picture *shape =
        outline->through_walls ? objects_picture(plan, PICTURE_OBJECTS_UNCOVERED, outline->objects) : seen;
    pass_read_texels(plan->apply, by_id ? "ids" : "shape", shape);

    float reach = ceilf(MAX(width, 1));
    const Picture *changes = plan_changes(plan, shape);
    if (by_id) {
        EffectPass *borders = pass_near_edges(plan, "borders", changes, (vec2s){{1, 1}}, 9);
        borders->result->is_pair = true;
        pass_read_texels(borders, "ids", seen);
        shape = borders->result;
    }
    EffectPass *rows = pass_near_edges(plan, "rows", changes, (vec2s){{reach + 1, 1}}, 2 * reach + 1);
    pass_read_texels(rows, "shape", shape);
    pass_float(rows, "width", width);
    EffectPass *line = pass_near_edges(plan, "line", changes, (vec2s){{reach + 1, reach + 1}}, 2 * reach + 1);
    pass_read_texels(line, "nearest", rows->result);
    pass_read_texels(line, "shape", shape);
    pass_float(line, "width", width);
    if (outline->through_walls || by_id)
        pass_read_texels(line, by_id ? "ids" : "seen", seen);
    return line->result;
}

static void plan_outline(EffectPlan *plan, const void *settings)
{
    const Outline *outline = settings;
    plan_check_objects(plan, outline->objects, plan_place(plan, "objects"));
    bool is_empty = GIVEN(outline, objects) && outline->objects.count == 0;
    float width = PLAN_SETTING(plan, outline, width, MAX(2, plan_share(plan, 0.005f)));
    bool has_glow = GIVEN(outline, glow) || outline->glow > 0;
    plan_switch(plan, "by_id", !GIVEN(outline, objects));
    plan_switch(plan, "has_glow", has_glow);

    const Picture *line = plan_line(plan, outline, width);
    pass_read_texels(plan->apply, "drawn", line);
    Color seen = is_empty ? (Color){0} : outline->color;
    pass_vec4(plan->apply, "color", color_premultiplied(seen));
    pass_vec4(plan->apply, "hidden_color",
              color_premultiplied(GIVEN(outline, hidden_color) && !is_empty ? outline->hidden_color : seen));
    if (has_glow) {
        // Blurring spreads the line thin; the gain brings its peak back to 1.
        float sigma = outline->glow / 3;
        float peak = erff(MAX(width, 1) / (sqrtf(8) * MAX(sigma, 1e-3f)));
        pass_read(plan->apply, "blurred", plan_glow(plan, plan_first_pair(plan, line), sigma));
        pass_float(plan->apply, "gain", MIN(outline->glow, 1) * outline->glow_intensity / peak);
    }
}

const EffectDescriptor outline_effect = {
    .type = "outline",
    .settings = &table,
    .example = "{\"glow\": 10}",
    .plan = plan_outline,
};
