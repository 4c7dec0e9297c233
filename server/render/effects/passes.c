#include "render/effects/passes.h"

#include "gpu/draw.h"
#include "render/effects/source.h"
#include "render/effects/uniforms.h"

static ProgramSource user_program(const UserCode *code)
{
    return (ProgramSource){.fragment = "effects/chain/user.frag",
                           .generated = code->declarations,
                           .verbatim = code->source,
                           .is_es_300 = true};
}

void passes_compile_user_code(Gpu *gpu, EffectPlan *plan)
{
    for (size_t i = 0; i < plan->passes.count; i++) {
        const UserCode *code = plan->passes.items[i]->user_code;
        if (!code)
            continue;
        ProgramSource source = user_program(code);
        Buffer log = {0};
        if (!program_try(gpu, &source, &log))
            user_glsl_explain(code->glsl, buffer_text(&log));
        buffer_free(&log);
    }
}

static const Program *own_program(Gpu *gpu, const EffectPlan *plan, const EffectPass *pass)
{
    Buffer glsl = {0};
    source_append_pass(&glsl, plan, pass, "fx_");
    buffer_printf(&glsl, "#define PASS_FUNCTION fx_%s\n#define PASS_RESULT %s\n", pass->function,
                  pass->result->is_integer ? "uvec4" : "vec4");
    const Program *program =
        program_get(gpu, &(ProgramSource){.vertex = pass->tiles ? "effects/chain/tiles.vert" : NULL,
                                          .fragment = "effects/chain/pass.frag",
                                          .generated = buffer_text(&glsl)});
    buffer_free(&glsl);
    return program;
}

static void draw_in_tiles(const PictureSet *pictures, const EffectPass *pass, const Program *program,
                          Uniforms *uniforms)
{
    const Stage *stage = pictures->frame->stage;
    PictureGrid tiles = pass->tiles->grid;
    uniform_texture(uniforms, "u_tiles", pictures->slots[pass->tiles->index].texture, SAMPLER_NEAREST);
    uniform_vec2(uniforms, "u_tile_share", (vec2s){{1 / (float)tiles.width, 1 / (float)tiles.height}});
    uniform_float(uniforms, "u_tile_pixels", tiles.texel.x);
    target_clear_color(pictures->slots[pass->result->index].target, 0, (vec4s){0});
    // A point whose centre is outside the viewport would be left out.
    target_viewport((PixelRect){0, 0, tiles.width * (int)tiles.texel.x, tiles.height * (int)tiles.texel.y});
    draw_points(stage->gpu, program, uniforms, tiles.width * tiles.height);
}

static void draw_pass(const PictureSet *pictures, const EffectPass *pass)
{
    const Stage *stage = pictures->frame->stage;
    const View *view = &stage->world->view;
    pictures_prepare(pictures, pass);
    target_bind(pictures_result(pictures, pass));
    Uniforms uniforms = stage_uniforms(stage);
    const Program *program;
    if (pass->user_code) {
        ProgramSource source = user_program(pass->user_code);
        program = program_get(stage->gpu, &source);
    } else {
        PictureGrid grid = pass->result->grid;
        program = own_program(stage->gpu, pictures->plan, pass);
        view_add_uniforms(view, &uniforms);
        uniform_vec4(&uniforms, "u_pixel_to_uv",
                     (vec4s){{grid.texel.x / view->width, grid.texel.y / view->height,
                              grid.corner.x / view->width, grid.corner.y / view->height}});
    }
    const char *prefix = pass->user_code ? "" : "fx_";
    pass_add_uniforms(stage, pictures->plan, pass, prefix, &uniforms);
    pictures_add_uniforms(pictures, pass, prefix, &uniforms);
    if (pass->tiles)
        draw_in_tiles(pictures, pass, program, &uniforms);
    else
        draw_fullscreen(stage->gpu, program, &uniforms);
    stage->context->effect_passes++;
}

void passes_draw(const PictureSet *pictures)
{
    for (size_t i = 0; i < pictures->plan->passes.count; i++) {
        const EffectPass *pass = pictures->plan->passes.items[i];
        if (pictures->slots[pass->result->index].readers > 0) // a user may have a pass that nothing reads
            draw_pass(pictures, pass);
        pictures_finish(pictures, pass);
    }
}
