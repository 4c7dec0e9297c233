#include "base/components.h"
#include "effects/plan.h"

typedef struct {
    Origin origin;
    float intensity, radius, softness;
    Color color;
    vec2s center;
} Vignette;

static const Field fields[] = {
    {FIELD(Vignette, intensity, FIELD_NUMBER), "0.7", RANGE(0, 1),
     .help = "How far the outermost pixels are mixed toward `color`."},
    {FIELD(Vignette, radius, FIELD_NUMBER), "0.35", RANGE(0, 2),
     .help = "Where it begins, as a share of the way from the centre to a corner."},
    {FIELD(Vignette, softness, FIELD_NUMBER), "0.7", RANGE(0, 2),
     .help = "How much further it takes to reach `intensity`, in a smoothstep."},
    {FIELD(Vignette, color, FIELD_COLOR), "\"#000\"", .help = "The colour of the corners."},
    {FIELD(Vignette, center, FIELD_VEC2), RANGE(-1e5, 1e5), .unit = "pixels",
     .help = "By default, the frame's."},
};

static const FieldTable table = {
    "vignette",
    "Darkens the frame toward its corners, in an ellipse of the frame's shape. It leaves alpha alone.",
    FIELDS(Vignette, fields)};

static void plan_vignette(EffectPlan *plan, const void *settings)
{
    const Vignette *vignette = settings;
    vec2s size = {{(float)plan->scene->width, (float)plan->scene->height}},
          center = {{size.x / 2, size.y / 2}};
    TAKE_GIVEN(vignette, center, &center);
    float slope = 1 / MAX(vignette->softness, 1e-4f);
    pass_vec2(plan->apply, "middle", (vec2s){{center.x / size.x, center.y / size.y}});
    pass_vec2(plan->apply, "ramp", (vec2s){{sqrtf(2) * slope, -vignette->radius * slope}});
    pass_float(plan->apply, "intensity", vignette->intensity * vignette->color.a);
}

const EffectDescriptor vignette_effect = {
    .type = "vignette",
    .settings = &table,
    .example = "{\"intensity\": 0.9}",
    .plan = plan_vignette,
};
