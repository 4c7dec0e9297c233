#include "effects/catalog/fog_of_war.h"

#include "effects/plan.h"

static const Field fields[] = {
    {FIELD(FogSetup, bounds, FIELD_OBJECT), .table = &fog_bounds_table,
     .help =
         "The ground that the grid covers; outside it is unexplored. In a scene with no objects the frame "
         "spans it, and it defaults to the frame's pixels."},
    FOG_SETUP_FIELDS,
    {FIELD(FogOfWarSettings, viewers, FIELD_LIST), .table = &viewer_table, .help = "Who sees now."},
    {FIELD(FogOfWarSettings, previous_viewers, FIELD_LIST), .table = &viewer_table,
     .help = "Who saw in the previous state. What they saw is explored."},
    {FIELD(FogOfWarSettings, map, FIELD_STRING),
     .help = "The name of a stored fog map, in place of all the keys above."},
    {FIELD(FogOfWarSettings, transition, FIELD_NUMBER), "1", RANGE(0, 1),
     .help = "Cross-fades from the previous state (0) to the current one (1)."},
    {FIELD(FogOfWarSettings, softness, FIELD_NUMBER), PLANE_LENGTH, .unit = "metres",
     .help = "The width of the edge, which fades inward only. By default, 1/128 of the bounds' longer side."},
    {FIELD(FogOfWarSettings, unexplored_color, FIELD_COLOR), "\"#000000ff\"",
     .help = "Covers what was never seen; its alpha says how fully."},
    {FIELD(FogOfWarSettings, explored_color, FIELD_COLOR), "\"#00000099\"",
     .help = "Covers what was seen earlier but is not in sight."},
};

static void check(const void *object, Problem *problem)
{
    const FogOfWarSettings *settings = object;
    const Origin *origin = &settings->setup.origin;
    for (size_t i = 0; settings->map && fields[i].offset != offsetof(FogOfWarSettings, map); i++) {
        if (origin_has(origin, fields[i].offset))
            place_fail(key_place(origin, fields[i].key, problem),
                       "cannot be used with \"map\", which brings its own; change it under /v1/fog-maps");
    }
}

static void plan_fog_of_war(EffectPlan *plan, const void *settings)
{
    (void)settings;
    plan_switch(plan, "flat", !plan->scene->has_objects);
}

const EffectDescriptor fog_of_war_effect = {
    .type = "fog_of_war",
    .settings =
        &(const FieldTable){"fog_of_war",
                            "Darkens the ground that viewers do not see, and hides what stands on it.",
                            FIELDS(FogOfWarSettings, fields), .check = check},
    .example = "{\"bounds\": {\"min\": [-10, -10], \"max\": [10, 10]}, \"softness\": 0.3, \"viewers\": "
               "[{\"position\": [0.5, 1], \"radius\": 3, \"trail\": [[-5, -2]]}]}",
    .plan = plan_fog_of_war,
    .reads_depth = true,
    .can_lead = true,
    .mixes_srgb = true,
    .reads_sight = true,
};
