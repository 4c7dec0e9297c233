#include "effects/plan.h"

typedef struct {
    Origin origin;
    int iterations;
    float size;
    ColorSpace color_space;
} Blur;

static const Field fields[] = {
    {FIELD(Blur, iterations, FIELD_INT), "4", RANGE(0, 4096),
     .help =
         "The number of rounds, each wider than the last. The server's limit is 64 unless it was raised."},
    {FIELD(Blur, size, FIELD_NUMBER), "1", RANGE(0, 1024), .unit = "pixels",
     .help = "The taps of round i, counted from 0, are (1 + i) times this far apart."},
    {COLOR_SPACE_FIELD(Blur)},
};

static void check(const void *settings, Problem *problem)
{
    const Blur *blur = settings;
    limit_allows(LIMIT_BLUR_ROUNDS, blur->iterations, key_place(&blur->origin, "iterations", problem));
}

static const FieldTable table = {
    "blur",
    "Rounds of a horizontal and a vertical pass of five taps, as Unity's classic blur has them. "
    "For a wide blur, `gaussian_blur` is smoother and much faster.",
    FIELDS(Blur, fields), .check = check};

// Every round along one axis. Those along the two axes can be done in any order.
static const Picture *plan_rounds(EffectPlan *plan, const Blur *blur, const Picture *pairs)
{
    PictureGrid grid = pairs->grid;
    bool along_rows = grid.texel.x == 1;
    for (int round = 1; round <= blur->iterations; round++) {
        float step = (float)round * blur->size;
        EffectPass *pass = plan_packed_pass(plan, "taps", (int)grid.texel.x, (int)grid.texel.y);
        pass_read_texels(pass, "pairs", pairs);
        pass_vec2(pass, "axis",
                  along_rows ? (vec2s){{1.0f / grid.width, 0}} : (vec2s){{0, 1.0f / grid.height}});
        pass_float(pass, "step", step);
        pass->samples = step == floorf(step) ? 7 : 12;
        pairs = pass->result;
    }
    return pairs;
}

static void plan_blur(EffectPlan *plan, const void *settings)
{
    const Blur *blur = settings;
    plan->mixes_srgb = blur->color_space == COLOR_SPACE_SRGB;
    plan->replaces_color = true;
    EffectPass *rows = plan_packed_pass(plan, "pair_rows", 1, 2);
    pass_read_texels(rows, "source", plan->input);
    const Picture *blurred_rows = plan_rounds(plan, blur, rows->result);
    EffectPass *columns = plan_packed_pass(plan, "pair_columns", 2, 1);
    pass_read_texels(columns, "pairs", blurred_rows);
    pass_read_texels(plan->apply, "pairs", plan_rounds(plan, blur, columns->result));
}

const EffectDescriptor blur_effect = {
    .type = "blur",
    .settings = &table,
    .plan = plan_blur,
};
