#include <cglm/util.h>

#include "effects/filters.h"

typedef struct {
    Origin origin;
    StringList objects;
    Color color;
    float width, crease_width, crease_angle;
} Edges;

static const Field fields[] = {
    {FIELD(Edges, objects, FIELD_STRINGS),
     .help = "The names of the objects that get lines, with their children. By default, all."},
    {FIELD(Edges, color, FIELD_COLOR), "\"#000\"", .help = "The colour of the lines."},
    {FIELD(Edges, width, FIELD_NUMBER), RANGE(0, 32), .unit = "pixels",
     .help =
         "The width of outlines: where a surface ends, steps back, or meets an object of another `id`. By "
         "default, 0.25% of the frame's shorter side, and at least 1.5."},
    {FIELD(Edges, crease_width, FIELD_NUMBER), RANGE(0, 32), .unit = "pixels",
     .help = "The width of creases. By default, two thirds of `width`."},
    {FIELD(Edges, crease_angle, FIELD_NUMBER), "30", RANGE(2, 180), .unit = "degrees",
     .help = "A surface has a crease where it bends by more than this. 180 draws none."},
};

static const FieldTable table = {
    "edges", "Draws outlines and creases as antialiased lines, centred on them, as in a technical drawing.",
    FIELDS(Edges, fields)};

// Edges are found in pictures with this many samples along a pixel's side, as many as fit in memory.
static int fineness(const EffectScene *scene)
{
    enum { MOST_SAMPLES_AT_THREE = 10000000, MOST_SAMPLES = 34000000 };
    double pixels = (double)scene->width * scene->height, side = MAX(scene->width, scene->height);
    if (9 * pixels <= MOST_SAMPLES_AT_THREE && 3 * side <= scene->most_side)
        return 3;
    return 4 * pixels <= MOST_SAMPLES && 2 * side <= scene->most_side ? 2 : 1;
}

static const Picture *plan_places(EffectPlan *plan, const Edges *edges)
{
    const EffectScene *scene = plan->scene;
    int samples = fineness(scene);
    FineSurfaces surfaces = plan_fine_surfaces(plan, edges->objects, samples);
    EffectPass *pass = plan_pass(plan, "find", plan_grid(plan, 1));
    pass->samples = 13 * samples * samples;
    pass_read_texels(pass, "depth", surfaces.depth);
    pass_read_texels(pass, "normals", surfaces.normals);
    pass_read_texels(pass, "ids", surfaces.ids);
    pass_float(pass, "fineness", samples);
    pass_float(pass, "pixel_size", 1 / scene->focal.y);
    pass_float(pass, "slack", scene->is_distorted);
    pass_float(pass, "perspective", !scene->orthographic);
    pass_float(pass, "crease_cosine", edges->crease_angle < 180 ? cosf(glm_rad(edges->crease_angle)) : -2);
    return pass->result;
}

static void plan_edges(EffectPlan *plan, const void *settings)
{
    const Edges *edges = settings;
    plan_check_objects(plan, edges->objects, plan_place(plan, "objects"));
    float width = PLAN_SETTING(plan, edges, width, CLAMP(plan_share(plan, 0.0025f), 1.5f, 32));
    float crease_width = PLAN_SETTING(plan, edges, crease_width, width * 2 / 3);
    bool is_empty = GIVEN(edges, objects) && edges->objects.count == 0;
    float reach = ceilf(MAX(width, crease_width) / 2 + 1);

    const Picture *places = plan_places(plan, edges);
    const Picture *tiles = plan_tiles_near(plan, plan_changes(plan, places), (vec2s){{reach + 1, reach + 1}});
    EffectPass *lines = plan_pass(plan, "lines", plan_grid(plan, 1));
    pass_keep_to_tiles(lines, tiles);
    lines->samples = glm_pow2(2 * reach + 1);
    lines->result->channels = 1;
    pass_read_texels(lines, "places", places);
    pass_vec2(lines, "widths", is_empty ? (vec2s){0} : (vec2s){{width, crease_width}});
    pass_float(lines, "reach", reach);
    pass_read_texels(plan->apply, "drawn", lines->result);
}

const EffectDescriptor edges_effect = {
    .type = "edges",
    .settings = &table,
    .plan = plan_edges,
    .mixes_srgb = true, // mixed as light, a thin dark line looks twisted like a rope
};
