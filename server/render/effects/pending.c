#include "render/effects/pending.h"

#include "effects/budget.h"
#include "gpu/draw.h"
#include "render/effects/passes.h"
#include "render/effects/source.h"
#include "render/effects/uniforms.h"

// Of GLES's guaranteed 16, the source and the depth take one each. The same on every device, because a cut
// rounds the colour to half floats.
enum { MOST_EFFECT_TEXTURES = 14 };

// Effects hold their pictures until the shader is drawn. In a large frame, it is drawn before they hold more.
#define MOST_HELD_BYTES (256.0 * MIB)

typedef enum { TO_NEXT, TO_OUTPUT, TO_AMBIENT } Destination;

static bool reads_depth(const PendingShader *pending)
{
    for (size_t i = 0; i < pending->count; i++)
        if (pending->plans[i]->effect->descriptor->reads_depth)
            return true;
    return false;
}

static const Program *fused_program(const PendingShader *pending, Destination destination)
{
    Buffer glsl = {0};
    buffer_printf(&glsl,
                  "#define SAMPLES %d\n#define FXAA %d\n#define COVER_LIGHT %d\n#define READS_DEPTH %d\n",
                  pending->source ? pending->source->shape.samples : pending->photo != 0, pending->needs_fxaa,
                  pending->needs_alpha, reads_depth(pending));
    buffer_printf(&glsl, "#define SPARES_PHOTO %d\n#define TO_AMBIENT %d\n", pending->spares_photo,
                  destination == TO_AMBIENT);
    source_append_effects(&glsl, "fused_effects", pending->plans, pending->count, pending->photo,
                          destination == TO_OUTPUT);
    const Program *program =
        program_get(pending->frame->stage->gpu, &(ProgramSource){.fragment = "effects/chain/fused.frag",
                                                                 .generated = buffer_text(&glsl)});
    buffer_free(&glsl);
    return program;
}

static void add_pass(const PictureSet *pictures, const EffectPass *pass, Prefix prefix, Uniforms *uniforms)
{
    if (!pass)
        return;
    pass_add_uniforms(pictures->frame->stage, pictures->plan, pass, prefix.text, uniforms);
    pictures_add_uniforms(pictures, pass, prefix.text, uniforms);
}

static Uniforms fused_uniforms(const PendingShader *pending)
{
    const ChainFrame *frame = pending->frame;
    Uniforms uniforms = stage_uniforms(frame->stage);
    view_add_uniforms(&frame->stage->world->view, &uniforms);
    uniform_texture(&uniforms, "u_source", pending->source ? pending->source->color : pending->photo,
                    SAMPLER_NEAREST);
    uniform_texture(&uniforms, "u_depth", frame->depth ? frame->depth->color : 0, SAMPLER_NEAREST);
    for (size_t i = 0; i < pending->count; i++) {
        add_pass(&pending->pictures[i], pending->plans[i]->apply, prefix_of_effect(i), &uniforms);
        add_pass(&pending->pictures[i], pending->plans[i]->mask, prefix_of_mask(i), &uniforms);
    }
    return uniforms;
}

// What it draws becomes the source of an empty shader.
static void draw(PendingShader *pending, Destination destination)
{
    static const GLenum formats[] = {
        [TO_NEXT] = GL_RGBA16F, [TO_OUTPUT] = GL_RGBA8, [TO_AMBIENT] = GL_RGBA32F};
    const ChainFrame *frame = pending->frame;
    const Stage *stage = frame->stage;
    const View *view = &stage->world->view;
    TargetShape shape = {.width = view->width, .height = view->height, .color = formats[destination]};
    Target *target = target_acquire(stage->gpu, shape);
    Uniforms uniforms = fused_uniforms(pending);
    target_bind(target);
    draw_fullscreen(stage->gpu, fused_program(pending, destination), &uniforms);
    stage->context->effect_passes++;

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
    bool is_rough = pending->count == 0 && pending->source && pending->source->shape.samples == 1;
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

static double bytes_read_by(const EffectPass *pass)
{
    double bytes = 0;
    for (size_t i = 0; pass && i < pass->inputs.count; i++)
        bytes += picture_bytes(pass->inputs.items[i].picture);
    return bytes;
}

void pending_add(PendingShader *pending, EffectPlan *plan)
{
    double bytes = bytes_read_by(plan->apply) + bytes_read_by(plan->mask);
    bool is_full = pending->count == MOST_FUSED_EFFECTS ||
                   pending->textures + textures_of(plan) > MOST_EFFECT_TEXTURES ||
                   (pending->bytes > 0 && pending->bytes + bytes > MOST_HELD_BYTES);
    if (is_full || !source_will_do(pending, plan))
        draw(pending, TO_NEXT);

    PictureSet pictures = pictures_open(pending->frame, plan, pending->source ? pending->source->color : 0);
    if (plan->replaces_color && !plan->mask) {
        // The source now goes back to the pool after the last pass that reads it.
        pictures.slots[plan->input->index].target = pending->source;
        pending->source = NULL;
    }
    passes_draw(&pictures);
    pictures_prepare(&pictures, plan->apply);
    if (plan->mask)
        pictures_prepare(&pictures, plan->mask);
    pending->plans[pending->count] = plan;
    pending->pictures[pending->count++] = pictures;
    pending->textures += textures_of(plan);
    pending->bytes += bytes;
}

Target *pending_finish(PendingShader *pending)
{
    draw(pending, TO_OUTPUT);
    return pending->source;
}

Target *pending_finish_ambient(PendingShader *pending)
{
    draw(pending, TO_AMBIENT);
    return pending->source;
}
