#include "render/chain.h"

#include "render/chain/effect_scene.h"
#include "render/chain/passes.h"
#include "render/chain/pending.h"
#include "render/chain/source.h"
#include "render/chain/uniforms.h"

// Each may bind a texture, and surfaces need most of theirs for themselves.
enum { MOST_LEADING_SIGHTS = 2 };

struct EffectChain {
    Frame *frame;
    EffectScene scene;
    LIST_OF(EffectPlan *) plans; // of the enabled effects
    size_t leading_count;
    const char *leading_source;
};

static size_t count_leading(const EffectChain *chain)
{
    size_t count = 0, sights = 0;
    for (; count < chain->plans.count; count++) {
        const EffectPlan *plan = chain->plans.items[count];
        sights += plan->effect->descriptor->reads_sight;
        if (!plan->effect->descriptor->can_lead || plan->mask || sights > MOST_LEADING_SIGHTS)
            break;
    }
    return count;
}

static const char *leading_source(const EffectChain *chain, Arena *arena)
{
    Buffer glsl = {0};
    source_append_effects(&glsl, "leading_effects", chain->plans.items, chain->leading_count, false);
    const char *source = arena_copy(arena, glsl.data, glsl.size);
    buffer_free(&glsl);
    return source;
}

EffectChain *chain_plan(Frame *frame)
{
    RenderContext *context = frame->context;
    EffectChain *chain = ARENA_NEW(context->arena, EffectChain, 1);
    chain->frame = frame;
    chain->scene = effect_scene_of(frame);
    size_t earlier_errors = context->problem->error_total;
    for (size_t i = 0; i < frame->scene->effects.count; i++) {
        const Effect *effect = &frame->scene->effects.items[i];
        if (!effect->enabled)
            continue;
        EffectPlan *plan = effect_plan(effect, &chain->scene, context->arena, context->problem);
        passes_compile_user_code(context->gpu, plan);
        *LIST_PUSH(context->arena, &chain->plans) = plan;
    }
    if (context->problem->error_total > earlier_errors)
        return NULL;
    chain->leading_count = count_leading(chain);
    if (chain->leading_count > 0)
        chain->leading_source = leading_source(chain, context->arena);
    return chain;
}

const char *chain_leading_source(const EffectChain *chain)
{
    return chain->leading_source;
}

void chain_set_leading_uniforms(const EffectChain *chain)
{
    for (size_t i = 0; i < chain->leading_count; i++) {
        const EffectPlan *plan = chain->plans.items[i];
        pass_set_uniforms(chain->frame, plan, plan->apply, prefix_of_effect(i).text);
    }
}

bool chain_is_empty(const EffectChain *chain)
{
    return chain->leading_count == chain->plans.count;
}

Target *chain_run(EffectChain *chain, Target *scene)
{
    PendingShader pending = {
        .frame = chain->frame,
        .source = scene,
        .needs_fxaa = chain->frame->scene->output.antialias == ANTIALIAS_FXAA && chain->scene.has_objects,
        .needs_alpha = chain->scene.has_objects && !chain->scene.is_opaque,
    };
    pending.spares_photo = pending.needs_fxaa && chain->frame->scene->background.image.reference;
    for (size_t i = chain->leading_count; i < chain->plans.count; i++)
        pending_add(&pending, chain->plans.items[i]);
    return pending_finish(&pending);
}
