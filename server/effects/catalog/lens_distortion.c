#include "effects/plan.h"

typedef struct {
    Origin origin;
    float amount, zoom;
} LensDistortion;

static const Field fields[] = {
    {FIELD(LensDistortion, amount, FIELD_NUMBER), "0.2", RANGE(-0.3, 2),
     .help = "Positive bulges (barrel) and negative pinches. A pixel at r, where the corners are at 1, shows "
             "what was at r * (1 + amount * r * r), scaled so that no border shows."},
    {FIELD(LensDistortion, zoom, FIELD_NUMBER), "1", RANGE(1, 16), .help = "Enlarges the result."},
};

static const FieldTable table = {
    "lens_distortion",
    "Bends the whole picture as a wide lens does. Depth and objects' masks do not bend with it, so put it "
    "after the effects that use them. To match a real camera, see `camera.intrinsics`.",
    FIELDS(LensDistortion, fields)};

static void plan_lens_distortion(EffectPlan *plan, const void *settings)
{
    const LensDistortion *lens = settings;
    float diagonal = hypotf(plan->scene->width, plan->scene->height);
    // A barrel first leaves the frame in the corners, and a pincushion in the middle of the longer sides.
    float tightest = lens->amount > 0 ? 1 : plan_share(plan, 1) / diagonal;
    pass_read(plan->apply, "source", plan->input);
    pass_float(plan->apply, "scale", 1 / (lens->zoom * (1 + lens->amount * tightest * tightest)));
    pass_vec2(plan->apply, "to_radius",
              (vec2s){{2 * plan->scene->width / diagonal, 2 * plan->scene->height / diagonal}});
}

const EffectDescriptor lens_distortion_effect = {
    .type = "lens_distortion",
    .settings = &table,
    .example = "{\"amount\": 0.6}",
    .plan = plan_lens_distortion,
};
