#include "effects/plan.h"

typedef enum { FOG_LINEAR, FOG_EXPONENTIAL, FOG_EXPONENTIAL_SQUARED, FOG_THRESHOLD, FOG_HEIGHT } FogMode;

typedef struct {
    Origin origin;
    FogMode mode;
    Color color;
    float start, end, density, threshold, multiplier, height, falloff;
    bool radial, affect_background;
    ColorSpace color_space;
} Fog;

static const char *const modes[] = {"linear",    "exponential", "exponential_squared",
                                    "threshold", "height",      NULL};

static const Field fields[] = {
    {FIELD(Fog, mode, FIELD_ENUM), "\"linear\"", .names = modes, .help = "How the fog thickens with depth."},
    {FIELD(Fog, color, FIELD_COLOR), "\"#fff\"",
     .help = "The fog's colour. Its alpha is the most that it hides."},
    {FIELD(Fog, start, FIELD_NUMBER), RANGE(-1e9, 1e9), .unit = "metres", .only_for = VARIANT(FOG_LINEAR),
     .help = "Where the fog begins. By default, a little before what the camera aims at."},
    {FIELD(Fog, end, FIELD_NUMBER), RANGE(-1e9, 1e9), .unit = "metres", .only_for = VARIANT(FOG_LINEAR),
     .help = "Where it hides everything. By default, well behind what the camera aims at."},
    {FIELD(Fog, density, FIELD_NUMBER), RANGE(0, 1e6), .unit = "per metre",
     .only_for = VARIANT(FOG_EXPONENTIAL) | VARIANT(FOG_EXPONENTIAL_SQUARED) | VARIANT(FOG_HEIGHT),
     .help = "Its thickness. By default, 0.4 over the camera's distance."},
    {FIELD(Fog, threshold, FIELD_NUMBER), "0.5", RANGE(0, 1), .only_for = VARIANT(FOG_THRESHOLD),
     .help = "The share of `camera.far` at which the fog begins."},
    {FIELD(Fog, multiplier, FIELD_NUMBER), "1", RANGE(0, 1e6), .only_for = VARIANT(FOG_THRESHOLD),
     .help = "How fast it thickens."},
    {FIELD(Fog, height, FIELD_NUMBER), "0", RANGE(-1e9, 1e9), .unit = "metres",
     .only_for = VARIANT(FOG_HEIGHT), .help = "The y at which the fog has `density`."},
    {FIELD(Fog, falloff, FIELD_NUMBER), RANGE(0, 1e6), .unit = "per metre", .only_for = VARIANT(FOG_HEIGHT),
     .help = "How fast it thins upward. By default, it fills the lower part of the view."},
    {FIELD(Fog, radial, FIELD_BOOL), "false",
     .only_for = VARIANT(FOG_LINEAR) | VARIANT(FOG_EXPONENTIAL) | VARIANT(FOG_EXPONENTIAL_SQUARED) |
                 VARIANT(FOG_THRESHOLD),
     .help = "Measures distance from the camera instead of view depth, as `height` fog always does."},
    {FIELD(Fog, affect_background, FIELD_BOOL), "true",
     .help = "Fogs the background as if it were infinitely far. False spares it."},
    {COLOR_SPACE_FIELD(Fog)},
};

static void check(const void *settings, Problem *problem)
{
    const Fog *fog = settings;
    if (GIVEN(fog, start) && GIVEN(fog, end) && fog->end <= fog->start)
        place_fail(key_place(&fog->origin, "end", problem), "must be greater than \"start\" (%g)",
                   fog->start);
}

// Keys of other modes only get a warning, so that a mode can be tried without taking them away.
static const FieldTable table = {"fog",
                                 "Mixes toward a colour with depth, and leaves alpha alone.",
                                 FIELDS(Fog, fields),
                                 .variant_key = "mode",
                                 .tolerates_other_variants = true,
                                 .check = check};

static void plan_linear(EffectPlan *plan, const Fog *fog)
{
    const EffectScene *scene = plan->scene;
    float before_focus = MAX(0, scene->focus_depth - scene->focus_span / 2);
    float start = PLAN_SETTING(plan, fog, start, GIVEN(fog, end) ? MIN(0, fog->end - 1e-3f) : before_focus);
    float end = PLAN_SETTING(plan, fog, end, MAX(start, scene->focus_depth) + 3 * scene->focus_span);
    pass_float(plan->apply, "start", start);
    pass_float(plan->apply, "slope", 1 / MAX(end - start, 1e-9f));
}

static void plan_fog(EffectPlan *plan, const void *settings)
{
    const Fog *fog = settings;
    const EffectScene *scene = plan->scene;
    plan->mixes_srgb = fog->color_space == COLOR_SPACE_SRGB;
    if (fog->mode == FOG_LINEAR)
        plan_linear(plan, fog);
    if (fog->mode == FOG_THRESHOLD && !scene->has_far)
        place_fail(plan_place(plan, "mode"),
                   "\"threshold\" fog is a share of the view's range, so it needs camera.far");
    pass_float(plan->apply, "density", PLAN_SETTING(plan, fog, density, 0.4f / scene->focus_depth));
    pass_float(plan->apply, "falloff", PLAN_SETTING(plan, fog, falloff, 3 / scene->focus_span));
}

const EffectDescriptor fog_effect = {
    .type = "fog",
    .settings = &table,
    .plan = plan_fog,
    .reads_depth = true,
    .runs_on_surfaces = true,
};
