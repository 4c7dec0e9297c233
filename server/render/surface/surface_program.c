#include "render/surface/surface_program.h"

#include "gpu/program.h"
#include "render/chain.h"
#include "render/contact_shadow.h"
#include "render/surface/background.h"
#include "render/surface/decals.h"
#include "render/surface/light_shader.h"
#include "render/surface/material_shader.h"

static void blend_premultiplied(void)
{
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

static const char *set_surface_blend(const Surface *surface)
{
    if (!surface_is_blended(surface))
        return "";
    blend_premultiplied();
    if (surface->blend == BLEND_ADD) {
        glBlendFuncSeparate(GL_ONE, GL_ONE, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        return "#define BLEND_ADD\n";
    }
    if (surface->blend == BLEND_MULTIPLY) {
        glBlendFuncSeparate(GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        return "#define BLEND_MULTIPLY\n";
    }
    return "";
}

// A shadow dims light by one amount and covers transparency by another. Where we know which is behind
// it, it is plain black; otherwise the blending does both.
static const char *set_shadow_blend(const Frame *frame, bool has_leading)
{
    blend_premultiplied();
    if (background_is_opaque(frame))
        return "#define OVER_LIGHT\n";
    if (!has_leading)
        glBlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    return "";
}

void surface_use_paint(Frame *frame, const Tile *tile, const Item *item, Paint paint)
{
    Gpu *gpu = frame->context->gpu;
    const FramePlan *plan = frame->plan;
    const char *leading = chain_leading_source(frame->chain);
    MaterialPart part = paint == PAINT_SURFACE ? MATERIAL_WHOLE : MATERIAL_COVERAGE;
    bool has_decals = paint != PAINT_SHADOW && decals_apply(frame, tile, item);
    bool takes_light = paint != PAINT_SURFACE || has_decals || surface_is_lit(item->surface);

    Buffer defines = {0};
    if (paint == PAINT_DECALS) {
        blend_premultiplied();
        buffer_append_text(&defines, "#define DECALS_ALONE\n");
    } else {
        buffer_append_text(&defines, paint == PAINT_SHADOW ? set_shadow_blend(frame, leading)
                                                           : set_surface_blend(item->surface));
    }
    buffer_append_text(&defines, leading ? "#define LEADING_EFFECTS\n" : "");
    if (tile->is_packed)
        buffer_append_text(&defines, "#define PACKED\n");
    else if (plan->canvas->can_pack && paint == PAINT_SURFACE && !surface_is_blended(item->surface))
        buffer_append_text(&defines, "#define COULD_BE_PACKED\n");
    material_append_defines(item, part, &defines);
    if (takes_light) {
        lights_append_defines(frame, item->surface->receive_shadow, &defines);
        display_append_defines(&plan->lighting, &defines);
    }
    if (has_decals)
        decals_append_defines(plan->decals, &defines);
    if (paint == PAINT_SHADOW)
        contact_shadow_append_defines(frame, item, &defines);
    program_use(gpu, &(ProgramSource){.vertex = "surface/surface.vert",
                                      .fragment = paint == PAINT_SHADOW ? "surface/catcher.frag"
                                                                        : "surface/color.frag",
                                      .defines = buffer_text(&defines),
                                      .generated = leading});
    buffer_free(&defines);

    view_set_uniforms(&plan->canvas->view);
    uniform_vec4("u_to_canvas", tile->to_canvas);
    material_set_uniforms(frame, item, part);
    if (takes_light) {
        lights_set_uniforms(frame);
        display_set_uniforms(&plan->lighting);
    }
    if (has_decals)
        decals_set_uniforms(frame);
    if (paint == PAINT_SHADOW)
        contact_shadow_set_uniforms(frame, item);
    if (leading)
        chain_set_leading_uniforms(frame->chain);
    if (leading && paint == PAINT_SHADOW)
        uniform_texture(gpu, "u_depth_behind", plan->depth_picture->color, SAMPLER_NEAREST);
}

void surface_use_data(Frame *frame, const Item *item, DataKind kind, float least_alpha)
{
    static const char *const switches[] = {[DATA_NOTHING] = "",
                                           [DATA_CASTER] = "#define CASTER\n",
                                           [DATA_DEPTH] = "#define DEPTH\n",
                                           [DATA_NORMAL] = "#define NORMAL\n",
                                           [DATA_CONSTANT] = "#define CONSTANT\n"};
    Buffer defines = {0};
    buffer_append_text(&defines, switches[kind]);
    material_append_defines(item, MATERIAL_COVERAGE, &defines);
    program_use(frame->context->gpu, &(ProgramSource){.vertex = "surface/surface.vert",
                                                      .fragment = "surface/data.frag",
                                                      .defines = buffer_text(&defines)});
    buffer_free(&defines);
    material_set_uniforms(frame, item, MATERIAL_COVERAGE);
    uniform_float("u_least_alpha", least_alpha);
    uniform_vec3("u_forward", frame->view.forward);
    if (kind == DATA_NOTHING)
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
}

void surface_use_caster(Frame *frame, const Item *item, vec4s light, float push)
{
    // A blended surface casts a whole shadow wherever its texture is at least half opaque.
    surface_use_data(frame, item, DATA_CASTER, 0.5f);
    uniform_vec4("u_light", light);
    uniform_float("u_push", push);
}
