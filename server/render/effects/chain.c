#include "render/effects/chain.h"

#include "effects/budget.h"
#include "render/effects/effect_scene.h"
#include "render/effects/on_surfaces.h"
#include "render/effects/passes.h"
#include "render/effects/pending.h"
#include "render/resources/textures.h"

struct EffectChain {
    const Stage *stage;
    EffectScene scene;
    EffectPlanList all;   // of the enabled effects
    EffectPlanList plans; // the same, without those that dim ambient light
    size_t first_own;     // those before it are applied by surfaces
    SurfaceEffects surface_effects;
    AmbientEffects ambient;
    bool starts_from_photo;
};

static bool is_just_a_photo(const World *world)
{
    const Bitmap *photo = world->background.photo;
    return !world->items.count && photo && !photo->has_alpha && photo->width == world->view.width &&
           photo->height == world->view.height;
}

const EffectChain *chain_plan(const Stage *stage)
{
    FrameContext *context = stage->context;
    const EffectList *effects = &stage->world->scene->effects;
    EffectChain *chain = ARENA_NEW(context->arena, EffectChain, 1);
    chain->stage = stage;
    chain->scene = effect_scene_of(stage);
    chain->ambient = ambient_effects(stage, &chain->surface_effects);
    size_t earlier_errors = context->problem->error_total;
    for (const Effect *effect = effects->items; effect < effects->items + effects->count; effect++) {
        if (!effect->enabled)
            continue;
        bool dims = effect->descriptor->dims_ambient;
        EffectPlan *plan = effect_plan(effect, dims ? &chain->ambient.scene : &chain->scene, context->arena,
                                       context->problem);
        *LIST_PUSH(context->arena, dims ? &chain->ambient.plans : &chain->plans) = plan;
        *LIST_PUSH(context->arena, &chain->all) = plan;
    }
    if (!effects_within_budget(chain->all.items, chain->all.count, context->problem))
        return NULL;
    for (size_t i = 0; i < chain->all.count; i++) {
        passes_compile_user_code(stage->gpu, chain->all.items[i]);
        if (!stage->gpu->filters_floats && pictures_filter_floats(chain->all.items[i]))
            place_fail(plan_place(chain->all.items[i], "type"),
                       "with these keys the effect needs GL_OES_texture_float_linear, which %s lacks",
                       stage->gpu->renderer_name);
    }
    if (context->problem->error_total > earlier_errors)
        return NULL;
    chain->first_own = effects_on_surfaces(stage, chain->plans, &chain->surface_effects);
    const SurfaceEffects *leading = &chain->surface_effects;
    chain->starts_from_photo =
        is_just_a_photo(stage->world) && (!leading->concealment || leading->end_with_the_fog);
    chain->first_own = chain->starts_from_photo ? 0 : chain->first_own;
    return chain;
}

const EffectPlan *chain_plan_of(const EffectChain *chain, const Effect *effect)
{
    for (size_t i = 0; i < chain->all.count; i++)
        if (chain->all.items[i]->effect == effect)
            return chain->all.items[i];
    return NULL;
}

const SurfaceEffects *chain_surface_effects(const EffectChain *chain)
{
    return &chain->surface_effects;
}

const AmbientEffects *chain_ambient_effects(const EffectChain *chain)
{
    bool has_any = chain->ambient.plans.count > 0 && chain->stage->world->items.count > 0;
    return has_any ? &chain->ambient : NULL;
}

bool chain_starts_from_photo(const EffectChain *chain)
{
    return chain->starts_from_photo;
}

bool chain_is_empty(const EffectChain *chain)
{
    return chain->first_own == chain->plans.count;
}

static bool needs_fxaa(const EffectChain *chain)
{
    return chain->stage->world->scene->output.antialias == ANTIALIAS_FXAA && chain->scene.has_objects;
}

// FXAA keeps off a photo, which it tells from the objects by the depth.
static bool spares_photo(const EffectChain *chain)
{
    return needs_fxaa(chain) && chain->stage->world->background.photo;
}

bool chain_reads(const EffectChain *chain, PictureKind kind)
{
    bool reads = kind == PICTURE_DEPTH && spares_photo(chain);
    for (size_t i = chain->first_own; i < chain->plans.count; i++) {
        const EffectPlan *plan = chain->plans.items[i];
        reads |= kind == PICTURE_DEPTH && plan->effect->descriptor->reads_depth;
        for (size_t k = 0; k < plan->pictures.count; k++)
            reads |= plan->pictures.items[k]->kind == kind;
    }
    return reads;
}

void chain_want_programs(const EffectChain *chain, WantedPrograms *wanted)
{
    ChainFrame frame = {.stage = chain->stage, .surface_effects = &chain->surface_effects};
    for (size_t i = chain->first_own; i < chain->plans.count; i++)
        pictures_want_programs(&frame, chain->plans.items[i], wanted);
}

Target *chain_run(const EffectChain *chain, Target *scene, const Target *depth, const Target *normals)
{
    ChainFrame frame = {chain->stage, &chain->surface_effects, depth, normals};
    PendingShader pending = {
        .frame = &frame,
        .source = scene,
        .photo = chain->starts_from_photo ? texture_of_bitmap(chain->stage->world->background.photo) : 0,
        .needs_fxaa = needs_fxaa(chain),
        .spares_photo = spares_photo(chain),
        .needs_alpha = chain->scene.has_objects && !chain->scene.is_opaque,
    };
    for (size_t i = chain->first_own; i < chain->plans.count; i++)
        pending_add(&pending, chain->plans.items[i]);
    return pending_finish(&pending);
}
