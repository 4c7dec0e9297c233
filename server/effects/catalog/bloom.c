#include "effects/filters.h"

typedef struct {
    Origin origin;
    float threshold, softness, intensity, radius;
    Color color;
} Bloom;

static const Field fields[] = {
    {FIELD(Bloom, threshold, FIELD_NUMBER), "0.6", RANGE(0, 1000),
     .help = "Only light whose brightest channel is above this glows. White is 1, and only a stack with "
             "`tone_map` keeps lit surfaces brighter."},
    {FIELD(Bloom, softness, FIELD_NUMBER), "0.1", RANGE(0, 10),
     .help = "Eases the glow in: of an excess e over the threshold, e * e / (e + softness) glows."},
    {FIELD(Bloom, intensity, FIELD_NUMBER), "0.8", RANGE(0, 100), .help = "The strength of the glow."},
    {FIELD(Bloom, radius, FIELD_NUMBER), RANGE(0, 2048), .unit = "pixels",
     .help =
         "The sigma of the widest of the glow's three blurs. By default, 6% of the frame's shorter side."},
    {FIELD(Bloom, color, FIELD_COLOR), "\"#fff\"", .help = "Tints the glow."},
};

static const FieldTable table = {"bloom", "Adds a glow around bright light.", FIELDS(Bloom, fields)};

// Each blur is three times as wide as the last, and starts from it: together they have a bright core and a
// long tail, as a lens does.
static void plan_bloom(EffectPlan *plan, const void *settings)
{
    const Bloom *bloom = settings;
    float radius = PLAN_SETTING(plan, bloom, radius, plan_share(plan, 0.06f));
    float narrowest = radius / 9;

    int texel = narrowest >= 3 ? 4 : narrowest >= 1.5f ? 2 : 1;
    EffectPass *bright = plan_pass(plan, "bright", plan_grid(plan, texel));
    pass_read(bright, "source", plan_picture(plan, (Picture){.kind = PICTURE_ROUGH_INPUT}));
    pass_vec2(bright, "spread", plan_quarter_texel(plan, texel));

    const Picture *narrow = plan_glow(plan, bright->result, narrowest);
    const Picture *middle = plan_glow(plan, narrow, sqrtf(8) * narrowest);
    const Picture *wide = plan_glow(plan, middle, sqrtf(8) * 3 * narrowest);
    EffectPass *sum = plan_pass(plan, "sum", narrow->grid);
    pass_read_texels(sum, "narrow", narrow);
    pass_read(sum, "middle", middle);
    pass_read(sum, "wide", wide);
    pass_read(plan->apply, "glow", sum->result);
}

const EffectDescriptor bloom_effect = {
    .type = "bloom",
    .settings = &table,
    .example = "{\"threshold\": 0.4, \"intensity\": 2}",
    .plan = plan_bloom,
};
