#include "gpu/pipeline.h"

#include <string.h>

static void set_enabled(GLenum capability, bool is_enabled)
{
    (is_enabled ? glEnable : glDisable)(capability);
}

static void apply_blending(Blending blending)
{
    // Of the source and the destination, for colour and then for alpha.
    static const GLenum factors[][4] = {
        [BLENDING_NONE] = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
        [BLENDING_OVER] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [BLENDING_ADD] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [BLENDING_MULTIPLY] = {GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE},
        [BLENDING_FILTER] = {GL_ZERO, GL_SRC_COLOR, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [BLENDING_PRODUCT] = {GL_ZERO, GL_SRC_COLOR, GL_ZERO, GL_SRC_COLOR},
        [BLENDING_SUM] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE},
        [BLENDING_BEHIND] = {GL_ONE_MINUS_DST_ALPHA, GL_ONE, GL_ZERO, GL_ONE},
    };
    set_enabled(GL_BLEND, blending != BLENDING_NONE);
    glBlendFuncSeparate(factors[blending][0], factors[blending][1], factors[blending][2],
                        factors[blending][3]);
}

static void apply_stencil(const StencilState *stencil)
{
    set_enabled(GL_STENCIL_TEST, stencil->compare);
    glStencilMask(stencil->compare ? (GLuint)stencil->write_mask : 0xff);
    if (!stencil->compare)
        return;
    glStencilFunc(stencil->compare, stencil->ref, (GLuint)stencil->read_mask);
    glStencilOp(stencil->fail, stencil->depth_fail, stencil->pass);
}

bool pipelines_are_equal(const Pipeline *a, const Pipeline *b)
{
    return a->depth_compare == b->depth_compare && a->keeps_depth == b->keeps_depth &&
           a->keeps_color == b->keeps_color && a->is_mirrored == b->is_mirrored && a->culled == b->culled &&
           a->offset_slope == b->offset_slope && a->offset_units == b->offset_units &&
           a->line_width == b->line_width && a->blending == b->blending &&
           memcmp(&a->stencil, &b->stencil, sizeof a->stencil) == 0;
}

void pipeline_apply(const Pipeline *pipeline)
{
    set_enabled(GL_DEPTH_TEST, pipeline->depth_compare);
    glDepthFunc(pipeline->depth_compare ? pipeline->depth_compare : GL_ALWAYS);
    glDepthMask(!pipeline->keeps_depth);
    GLboolean writes = !pipeline->keeps_color;
    glColorMask(writes, writes, writes, writes);
    // With the top row first, the picture is upside down to GL, and so front faces wind clockwise.
    glFrontFace(pipeline->is_mirrored ? GL_CCW : GL_CW);
    set_enabled(GL_CULL_FACE, pipeline->culled);
    glCullFace(pipeline->culled ? pipeline->culled : GL_BACK);
    set_enabled(GL_POLYGON_OFFSET_FILL, pipeline->offset_units != 0);
    glPolygonOffset(pipeline->offset_slope, pipeline->offset_units);
    glLineWidth(MAX(pipeline->line_width, 1));
    apply_blending(pipeline->blending);
    apply_stencil(&pipeline->stencil);
}

void draws_paint(bool paint)
{
    set_enabled(GL_RASTERIZER_DISCARD, !paint);
}
