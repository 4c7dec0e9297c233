#include "base/components.h"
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
    return plan_picture(
        plan, (Picture){.kind = kind, .channels = kind == PICTURE_OBJECT_IDS ? 4 : 1, .objects = names});
}

// Each of its texels holds four pixels of a row.
static EffectPass *pass_in_fours(EffectPlan *plan, const char *function, double samples)
{
    EffectPass *pass = plan_packed_pass(plan, function, 4, 1);
    pass->samples = samples;
    return pass;
}

// The distance to the shape is found along rows, and then from those along columns.
static const Picture *plan_line(EffectPlan *plan, const Picture *seeds, float width)
{
    int reach = (int)ceilf(MAX(width, 1));
    EffectPass *rows = pass_in_fours(plan, "along_rows", reach + 1);
    pass_read_texels(rows, "seeds", seeds);
    pass_float(rows, "reach", (float)reach);

    PictureGrid columns = {seeds->grid.width, howmany(seeds->grid.height, 2 * reach),
                           .texel = {{4, 2 * reach}}};
    EffectPass *near = plan_pass(plan, "find_near", columns);
    near->result->channels = 1;
    near->samples = 4 * reach;
    pass_read_texels(near, "nearest", rows->result);
    pass_float(near, "reach", (float)reach);

    EffectPass *line = pass_in_fours(plan, "draw_line", 2 * reach + 3);
    pass_read_texels(line, "seeds", seeds);
    pass_read_texels(line, "nearest", rows->result);
    pass_read_texels(line, "near", near->result);
    pass_float(line, "reach", (float)reach);
    pass_float(line, "width", width);
    return line->result;
}

// For a pass that calls fx_line_at().
typedef struct {
    const Picture *shape, *drawn;
    float width;
} Line;

static void read_line(EffectPass *pass, Line line)
{
    pass_read_texels(pass, line.shape->kind == PICTURE_OBJECT_IDS ? "ids" : "shape", line.shape);
    pass_read_texels(pass, "drawn", line.drawn);
    pass_float(pass, "width", line.width);
}

static void plan_glow_of_line(EffectPlan *plan, const Outline *outline, Line line)
{
    float sigma = outline->glow / 3;
    EffectPass *glowing = plan_pass(plan, "glowing", plan_glow_grid(plan, sigma));
    glowing->result->channels = 2;
    glowing->result->is_exact = !GIVEN(outline, objects); // it weighs ids, which half floats would round
    read_line(glowing, line);
    pass_float(glowing, "spread", (glowing->result->grid.texel.x - 1) / 2);
    pass_read(plan->apply, "blurred", plan_glow(plan, glowing->result, sigma));
    // Blurring spreads the line thin; the gain brings its peak back to 1.
    float peak = erff(MAX(line.width, 1) / (sqrtf(8) * MAX(sigma, 1e-3f)));
    pass_float(plan->apply, "gain", MIN(outline->glow, 1) * outline->glow_intensity / peak);
}

static void plan_outline(EffectPlan *plan, const void *settings)
{
    const Outline *outline = settings;
    plan_check_objects(plan, outline->objects, plan_place(plan, "objects"));
    bool by_id = !GIVEN(outline, objects), is_empty = !by_id && outline->objects.count == 0;
    plan_switch(plan, "by_id", by_id);
    plan_switch(plan, "has_glow", GIVEN(outline, glow));

    const Picture *seen =
        objects_picture(plan, by_id ? PICTURE_OBJECT_IDS : PICTURE_OBJECTS, outline->objects);
    Line line = {.shape = outline->through_walls
                              ? objects_picture(plan, PICTURE_OBJECTS_UNCOVERED, outline->objects)
                              : seen,
                 .width = PLAN_SETTING(plan, outline, width, MAX(2, plan_share(plan, 0.005f)))};
    EffectPass *seeds = pass_in_fours(plan, "find_seeds", by_id ? 18 : 8);
    pass_read_texels(seeds, by_id ? "ids" : "shape", line.shape);
    if (outline->through_walls)
        pass_read_texels(seeds, "seen", seen);
    line.drawn = plan_line(plan, seeds->result, line.width);
    read_line(plan->apply, line);
    if (GIVEN(outline, glow))
        plan_glow_of_line(plan, outline, line);

    Color hidden = outline->color;
    TAKE_GIVEN(outline, hidden_color, &hidden);
    pass_vec4(plan->apply, "color", color_premultiplied(is_empty ? (Color){0} : outline->color));
    pass_vec4(plan->apply, "hidden_color", color_premultiplied(is_empty ? (Color){0} : hidden));
}

const EffectDescriptor outline_effect = {
    .type = "outline",
    .settings = &table,
    .example = "{\"glow\": 10}",
    .plan = plan_outline,
};
