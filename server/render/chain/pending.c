#include "render/chain/pending.h"

#include "gpu/program.h"
#include "render/chain/passes.h"
#include "render/chain/source.h"
#include "render/chain/uniforms.h"
#include "render/queries.h"

// Of GLES's guaranteed 16, the source and the depth take one each. The same on every device, because a cut
// rounds the colour to half floats.
enum { MOST_EFFECT_TEXTURES = 14 };

static bool reads_depth(const PendingShader *pending)
{
    for (size_t i = 0; i < pending->count; i++)
        if (pending->plans[i]->effect->descriptor->reads_depth)
            return true;
    return false;
}

static void use_program(const PendingShader *pending, bool to_output)
{
    Buffer glsl = {0};
    buffer_printf(
        &glsl, "#define SAMPLES %d\n#define FXAA %d\n#define COVER_LIGHT %d\n#define READS_DEPTH %d\n",
        pending->source->shape.samples, pending->needs_fxaa, pending->needs_alpha, reads_depth(pending));
    buffer_printf(&glsl, "#define SPARES_PHOTO %d\n", pending->spares_photo);
    source_append_effects(&glsl, "fused_effects", pending->plans, pending->count, to_output);
    program_use(pending->frame->context->gpu,
                &(ProgramSource){.fragment = "effects/chain/fused.frag", .generated = buffer_text(&glsl)});
    buffer_free(&glsl);
}

static void set_pass(const PictureSet *pictures, const EffectPass *pass, Prefix prefix)
{
    if (!pass)
        return;
    pass_set_uniforms(pictures->frame, pictures->plan, pass, prefix.text);
    pictures_bind(pictures, pass, prefix.text);
}

static void set_uniforms(const PendingShader *pending, GLuint depth)
{
    Gpu *gpu = pending->frame->context->gpu;
    const Target *source = pending->source;
    view_set_uniforms(&pending->frame->view);
    if (source->shape.samples > 1)
        uniform_texture_of_kind(gpu, "u_source", GL_TEXTURE_2D_MULTISAMPLE, source->color, SAMPLER_NEAREST);
    else
        uniform_texture(gpu, "u_source", source->color, SAMPLER_NEAREST);
    uniform_texture(gpu, "u_depth", depth, SAMPLER_NEAREST);
    for (size_t i = 0; i < pending->count; i++) {
        set_pass(&pending->pictures[i], pending->plans[i]->apply, prefix_of_effect(i));
        set_pass(&pending->pictures[i], pending->plans[i]->mask, prefix_of_mask(i));
    }
}

// What it draws becomes the source of an empty shader.
static void draw(PendingShader *pending, bool to_output)
{
    Frame *frame = pending->frame;
    GLuint depth = reads_depth(pending) || pending->spares_photo ? frame_depth_texture(frame) : 0;
    TargetShape shape = {
        .width = frame->view.width, .height = frame->view.height, .color = to_output ? GL_RGBA8 : GL_RGBA16F};
    Target *target = target_acquire(frame->context->gpu, shape);
    target_bind(target);
    use_program(pending, to_output);
    set_uniforms(pending, depth);
    draw_fullscreen();
    frame->context->effect_passes++;

    for (size_t i = 0; i < pending->count; i++) {
        pictures_finish(&pending->pictures[i], pending->plans[i]->apply);
        if (pending->plans[i]->mask)
            pictures_finish(&pending->pictures[i], pending->plans[i]->mask);
    }
    target_release(pending->source);
    *pending = (PendingShader){.frame = frame, .source = target};
}

static bool pass_reads(const EffectPass *pass, PictureKind kind)
{
    for (size_t i = 0; i < pass->inputs.count; i++)
        if (pass->inputs.items[i].picture->kind == kind)
            return true;
    return false;
}

static bool plan_reads(const EffectPlan *plan, PictureKind kind)
{
    for (size_t i = 0; i < plan->passes.count; i++)
        if (pass_reads(plan->passes.items[i], kind))
            return true;
    return pass_reads(plan->apply, kind);
}

// Whether the source is already what the effect wants to read as its input.
static bool source_will_do(const PendingShader *pending, const EffectPlan *plan)
{
    bool is_rough = pending->count == 0 && pending->source->shape.samples == 1;
    if (plan_reads(plan, PICTURE_INPUT))
        return is_rough && !pending->needs_fxaa && !pending->needs_alpha;
    return is_rough || !plan_reads(plan, PICTURE_ROUGH_INPUT);
}

static int textures_of(const EffectPlan *plan)
{
    enum { SIGHT_TEXTURES = 2 };
    return (int)(plan->apply->inputs.count + (plan->mask ? plan->mask->inputs.count : 0)) +
           (plan->effect->descriptor->reads_sight ? SIGHT_TEXTURES : 0);
}

void pending_add(PendingShader *pending, EffectPlan *plan)
{
    bool is_full =
        pending->count == MOST_FUSED_EFFECTS || pending->textures + textures_of(plan) > MOST_EFFECT_TEXTURES;
    if (is_full || !source_will_do(pending, plan))
        draw(pending, false);

    PictureSet pictures = pictures_open(pending->frame, plan, pending->source->color);
    passes_draw(&pictures);
    pictures_prepare(&pictures, plan->apply);
    if (plan->mask)
        pictures_prepare(&pictures, plan->mask);
    pending->plans[pending->count] = plan;
    pending->pictures[pending->count++] = pictures;
    pending->textures += textures_of(plan);
}

Target *pending_finish(PendingShader *pending)
{
    draw(pending, true);
    return pending->source;
}
