#include "effects/budget.h"

#include <math.h>

#include "effects/mask.h"

// Work is counted in samples of a texture. These are what other things take llvmpipe, in that unit.
enum {
    SAMPLES_PER_DRAW = 50000,
    SAMPLES_PER_WRITE = 2,
    SAMPLES_PER_FILTERED = 2,
    SAMPLES_PER_TRIANGLE = 100,   // when the objects are drawn again
    SAMPLES_PER_OBJECT_PIXEL = 8, // likewise
    TOKENS_PER_SAMPLE = 50,       // of a user's shader
    TOKENS_PER_PROGRAM = 2000,    // compiling even an empty one
};

static double texels_of(const Picture *picture)
{
    return (double)picture->grid.width * picture->grid.height;
}

double picture_bytes(const Picture *picture)
{
    if (picture->kind != PICTURE_PASS)
        return picture->asset.reference || picture_is_input(picture) ? 0 : 4 * texels_of(picture);
    return texels_of(picture) * (picture->is_exact ? 4 : 2) * picture->channels;
}

static double pass_work(const EffectPass *pass, const Picture *result)
{
    if (!pass)
        return 0;
    double samples =
        MAX(pass->samples, (double)pass->inputs.count * SAMPLES_PER_FILTERED) + SAMPLES_PER_WRITE;
    if (pass->user_code)
        samples += user_glsl_size(pass->user_code->glsl) / TOKENS_PER_SAMPLE;
    if (pass->tiles) // even a crowded picture leaves many out
        samples /= 2;
    return SAMPLES_PER_DRAW + samples * texels_of(result);
}

// Depth and normals are left out, since the whole stack shares them.
static double picture_work(const EffectScene *scene, const Picture *picture)
{
    switch (picture->kind) {
    case PICTURE_SHAPES:
        return mask_shapes_work(picture->shapes, picture->feather, picture->grid.width, picture->grid.height);
    case PICTURE_OBJECTS:
    case PICTURE_OBJECTS_UNCOVERED:
    case PICTURE_OBJECT_IDS:
    case PICTURE_DEPTH_IN_FOCUS:
    case PICTURE_FINE_DEPTH:
    case PICTURE_AIR_SHADOW:
        return scene->triangles * SAMPLES_PER_TRIANGLE + texels_of(picture) * SAMPLES_PER_OBJECT_PIXEL;
    default:
        return 0;
    }
}

static double plan_work(const EffectPlan *plan)
{
    double work = pass_work(plan->apply, plan->input) + pass_work(plan->mask, plan->input);
    for (size_t i = 0; i < plan->passes.count; i++)
        work += pass_work(plan->passes.items[i], plan->passes.items[i]->result);
    for (size_t i = 0; i < plan->pictures.count; i++)
        work += picture_work(plan->scene, plan->pictures.items[i]);
    return work;
}

static double plan_tokens(const EffectPlan *plan)
{
    double tokens = 0;
    for (size_t i = 0; i < plan->passes.count; i++)
        if (plan->passes.items[i]->user_code)
            tokens += TOKENS_PER_PROGRAM + user_glsl_size(plan->passes.items[i]->user_code->glsl);
    return tokens;
}

// The most that a user's passes hold at once. Going backward, a picture is held from its last reader on.
static double plan_held_bytes(const EffectPlan *plan)
{
    bool *is_held = ARENA_NEW(plan->arena, bool, plan->pictures.count);
    double held = 0, most = 0;
    for (size_t i = plan->passes.count; i-- > 0;) {
        const EffectPass *pass = plan->passes.items[i];
        for (size_t k = 0; k <= pass->inputs.count; k++) {
            const Picture *picture = k < pass->inputs.count ? pass->inputs.items[k].picture : pass->result;
            held += picture->is_exact && !is_held[picture->index] ? picture_bytes(picture) : 0;
            is_held[picture->index] = true;
        }
        most = pass->user_code ? MAX(most, held) : most;
        held -= pass->result->is_exact ? picture_bytes(pass->result) : 0;
        is_held[pass->result->index] = false;
    }
    return most;
}

bool effects_within_budget(EffectPlan *const *plans, size_t count, Problem *problem)
{
    double work = 0, tokens = 0;
    for (size_t i = 0; i < count; i++) {
        work += plan_work(plans[i]);
        tokens += plan_tokens(plans[i]);
        if (!limit_allows(LIMIT_SHADER_PASSES, plan_held_bytes(plans[i]), plan_place(plans[i], "passes")))
            return false;
    }
    Place place = {problem, "/effects", NULL};
    return limit_allows(LIMIT_SHADER_SIZE, tokens, place) &&
           limit_allows(LIMIT_EFFECT_WORK, ceil(work), place);
}
