#include "effects/plan.h"

typedef struct {
    Origin origin;
    float intensity, size;
    int seed;
    bool animated, match_photo;
} Grain;

static const Field fields[] = {
    {FIELD(Grain, intensity, FIELD_NUMBER), "0.06", RANGE(0, 1),
     .help = "The most that it moves the square root of a pixel's light, which is close to its sRGB value."},
    {FIELD(Grain, size, FIELD_NUMBER), RANGE(1, 256), .unit = "pixels",
     .help = "The size of a grain. By default, 1 up to frames of 1080 pixels, and in proportion above."},
    {FIELD(Grain, seed, FIELD_INT), "0", RANGE(0, 1000000000),
     .help = "The same seed and time give the same grain."},
    {FIELD(Grain, animated, FIELD_BOOL), "true", .help = "False keeps the grain still as `time` passes."},
    {FIELD(Grain, match_photo, FIELD_BOOL), "false",
     .help = "Gives the objects, and nothing else, the noise that is measured in the background photo: its "
             "strength, its colour and its softness."},
};

static void check(const void *settings, Problem *problem)
{
    const Grain *grain = settings;
    if (grain->match_photo && (GIVEN(grain, intensity) || GIVEN(grain, size)))
        place_warn(key_place(&grain->origin, GIVEN(grain, size) ? "size" : "intensity", problem),
                   "grain with \"match_photo\" measures its own intensity and size");
}

static const FieldTable table = {"grain", "Film grain: seeded noise in brightness. It leaves alpha alone.",
                                 FIELDS(Grain, fields), .check = check};

enum { PATCHES_A_SIDE = 24 };

static EffectPass *measuring_pass(EffectPlan *plan, const char *function, int side)
{
    vec2s texel = {{(float)plan->scene->width / side, (float)plan->scene->height / side}};
    EffectPass *pass = plan_pass(plan, function, (PictureGrid){side, side, .texel = texel});
    pass->library = "measure_noise";
    pass->result->is_exact = true;
    return pass;
}

// The noise is measured in the frame, where the photo is at the output's size and has been through the same
// effects as the objects.
static void plan_matching(EffectPlan *plan)
{
    if (!plan->scene->has_photo)
        place_warn(plan_place(plan, "match_photo"), "grain with \"match_photo\" needs a background image");
    const Picture *objects = plan_picture(plan, (Picture){.kind = PICTURE_OBJECTS});
    EffectPass *patches = measuring_pass(plan, "patch", PATCHES_A_SIDE);
    pass_read_texels(patches, "source", plan_picture(plan, (Picture){.kind = PICTURE_ROUGH_INPUT}));
    pass_read_texels(patches, "objects", objects);
    patches->samples = 1400;
    EffectPass *summary = measuring_pass(plan, "summary", 1);
    pass_read_texels(summary, "patches", patches->result);
    pass_read_texels(plan->apply, "noise", summary->result);
    pass_read_texels(plan->apply, "objects", objects);
}

static void plan_grain(EffectPlan *plan, const void *settings)
{
    const Grain *grain = settings;
    pass_float(plan->apply, "frequency",
               1 / PLAN_SETTING(plan, grain, size, MAX(1, plan_share(plan, 1.0f / 1080))));
    if (grain->match_photo)
        plan_matching(plan);
    // Every frame rate in use gives each frame a tick of its own, well away from where ticks change.
    double tick = floor(plan->scene->time * 1200.0 + 0.37);
    pass_float(plan->apply, "tick", grain->animated ? (float)fmod(tick, 1 << 24) : 0);
}

const EffectDescriptor grain_effect = {
    .type = "grain",
    .settings = &table,
    .example = "{\"intensity\": 0.08}",
    .plan = plan_grain,
};
