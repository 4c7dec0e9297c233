#include "render/effects/on_surfaces.h"

#include "render/effects/fog_of_war.h"
#include "render/effects/source.h"
#include "render/effects/uniforms.h"

// Each binds a texture or two, and surfaces need most of theirs for themselves.
enum { MOST_APPLIED_FOGS_OF_WAR = 2 };

static size_t count_applied(EffectPlanList plans)
{
    size_t count = 0, fogs_of_war = 0;
    for (; count < plans.count; count++) {
        const EffectPlan *plan = plans.items[count];
        fogs_of_war += plan->effect->descriptor->reads_sight;
        if (!plan->effect->descriptor->runs_on_surfaces || plan->mask ||
            fogs_of_war > MOST_APPLIED_FOGS_OF_WAR)
            break;
    }
    return count;
}

static bool conceals(const Stage *stage, const EffectPlan *plan)
{
    const FogLayer *layer = fog_of_war_layer(stage->world->fog_of_war, plan->effect);
    return layer && fog_layer_may_conceal(layer);
}

static bool conceals_background(const Stage *stage, EffectPlanList plans)
{
    for (size_t i = 0; i < plans.count; i++)
        if (conceals(stage, plans.items[i]) &&
            fog_reach(stage, fog_of_war_layer(stage->world->fog_of_war, plans.items[i]->effect)) !=
                FOG_ON_SURFACES)
            return true;
    return false;
}

// A fog conceals a surface where it makes the same colour of black as of white.
static size_t append_concealment(const Stage *stage, EffectPlanList plans, Buffer *glsl, Uniforms *uniforms)
{
    Buffer calls = {0};
    size_t count = 0;
    buffer_append_text(glsl, "#include \"effects/chain/prelude.glsl\"\n");
    for (size_t i = 0; i < plans.count; i++) {
        if (!conceals(stage, plans.items[i]))
            continue;
        const char *prefix = arena_printf(stage->context->arena, "conceal%zu_", count++);
        source_append_pass(glsl, plans.items[i], plans.items[i]->apply, prefix);
        pass_add_uniforms(stage, plans.items[i], plans.items[i]->apply, prefix, uniforms);
        buffer_printf(&calls,
                      "    dark = %sapply(vec4(0.0, 0.0, 0.0, 1.0), pixel).rgb;\n"
                      "    covers = brightest(%sapply(vec4(1.0), pixel).rgb - dark) < 1e-5;\n"
                      "    cover = covers ? decode_light(dark) : cover;\n"
                      "    is_covered = is_covered || covers;\n",
                      prefix, prefix);
    }
    buffer_printf(glsl,
                  "bool is_concealed(Pixel pixel, out vec3 cover)\n{\n"
                  "    vec3 dark;\n    bool covers, is_covered = false;\n    cover = vec3(0.0);\n"
                  "%s    return is_covered;\n}\n",
                  buffer_text(&calls));
    buffer_free(&calls);
    return count;
}

// The background knows only surface_effects(), so that conceals it. Surfaces may be stored more coarsely than
// the background, which would show their shapes against it, so both are then rounded alike.
static void append_applied(EffectPlanList applied, bool conceals_first, bool rounds, Buffer *glsl)
{
    source_append_effects(glsl, "leading_effects", applied.items, applied.count, false, false);
    buffer_append_text(glsl, "#include \"surface/packed.glsl\"\n"
                             "vec4 surface_effects(vec4 color, Pixel pixel)\n{\n");
    if (conceals_first)
        buffer_append_text(glsl, "    vec3 cover;\n"
                                 "    if (is_concealed(pixel, cover) && pixel.background)\n"
                                 "        color = premultiply(vec4(cover, color.a));\n");
    buffer_append_text(glsl, "    color = leading_effects(color, pixel);\n");
    if (rounds)
        buffer_append_text(glsl,
                           "    color.rgb = color.a == 1.0 ? rounded_as_packed(color.rgb) : color.rgb;\n");
    buffer_append_text(glsl, "    return color;\n}\n");
}

size_t effects_on_surfaces(const Stage *stage, EffectPlanList plans, SurfaceEffects *effects)
{
    Arena *arena = stage->context->arena;
    EffectPlanList applied = {plans.items, count_applied(plans)};
    for (size_t i = 0; i < plans.count; i++)
        if (plans.items[i]->effect->descriptor->reads_sight)
            fog_of_war_plan(stage, plans.items[i], i >= applied.count);

    *effects = (SurfaceEffects){.uniforms = stage_uniforms(stage)};
    bool with_background = conceals_background(stage, plans);
    Buffer glsl = {0};
    buffer_printf(&glsl, "#define ON_SURFACES\n%s",
                  with_background ? "#define BACKGROUND_IS_CONCEALED\n" : "");
    size_t concealing = append_concealment(stage, plans, &glsl, &effects->uniforms);
    effects->concealment = concealing ? arena_copy(arena, glsl.data, glsl.size) : NULL;
    effects->end_with_the_fog =
        concealing == 1 && applied.count && conceals(stage, applied.items[applied.count - 1]);
    effects->are_applied = applied.count || with_background;
    if (effects->are_applied)
        append_applied(applied, with_background && !effects->end_with_the_fog,
                       with_background && stage->world->items.count, &glsl);
    for (size_t i = 0; i < applied.count; i++)
        pass_add_uniforms(stage, plans.items[i], plans.items[i]->apply, prefix_of_effect(i).text,
                          &effects->uniforms);
    effects->source = concealing || effects->are_applied ? arena_copy(arena, glsl.data, glsl.size) : NULL;
    buffer_free(&glsl);
    return applied.count;
}
