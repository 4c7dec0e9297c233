#include "render/chain/passes.h"

#include "gpu/program.h"
#include "render/chain/source.h"
#include "render/chain/uniforms.h"

static ProgramSource user_program(const UserCode *code)
{
    return (ProgramSource){
        .fragment = "effects/chain/user.frag", .generated = code->declarations, .verbatim = code->source};
}

void passes_compile_user_code(Gpu *gpu, EffectPlan *plan)
{
    for (size_t i = 0; i < plan->passes.count; i++) {
        const UserCode *code = plan->passes.items[i]->user_code;
        if (!code)
            continue;
        ProgramSource source = user_program(code);
        Buffer log = {0};
        if (!program_try_use(gpu, &source, &log))
            code->explain(plan, buffer_text(&log));
        buffer_free(&log);
    }
}

static void use_own_program(Frame *frame, const EffectPlan *plan, const EffectPass *pass)
{
    Buffer glsl = {0};
    source_append_pass(&glsl, plan, pass, "fx_");
    buffer_printf(&glsl, "#define PASS_FUNCTION fx_%s\n", pass->function);
    program_use(frame->context->gpu,
                &(ProgramSource){.fragment = "effects/chain/pass.frag", .generated = buffer_text(&glsl)});
    buffer_free(&glsl);

    const View *view = &frame->view;
    PictureGrid grid = pass->result->grid;
    view_set_uniforms(view);
    uniform_vec4("u_pixel_to_uv", (vec4s){{grid.texel.x / view->width, grid.texel.y / view->height,
                                           grid.corner.x / view->width, grid.corner.y / view->height}});
}

static void draw_pass(const PictureSet *pictures, const EffectPass *pass)
{
    Frame *frame = pictures->frame;
    pictures_prepare(pictures, pass);
    target_bind(pictures_result(pictures, pass));
    if (pass->user_code) {
        ProgramSource source = user_program(pass->user_code);
        program_use(frame->context->gpu, &source);
    } else {
        use_own_program(frame, pictures->plan, pass);
    }
    const char *prefix = pass->user_code ? "" : "fx_";
    pass_set_uniforms(frame, pictures->plan, pass, prefix);
    pictures_bind(pictures, pass, prefix);
    draw_fullscreen();
    frame->context->effect_passes++;
    pictures_finish(pictures, pass);
}

void passes_draw(const PictureSet *pictures)
{
    for (size_t i = 0; i < pictures->plan->passes.count; i++)
        draw_pass(pictures, pictures->plan->passes.items[i]);
}
