#include "render/surface/data_pass.h"

#include "gpu/program.h"
#include "render/surface/draw.h"

enum { LEFT_OUT, UNNAMED, NAMED }; // with ids, the variant is NAMED + id

static int variant_by_name(const ItemPass *pass, const Item *item)
{
    const DataPicture *picture = pass->data;
    if (!item_is_named(item, picture->names))
        return picture->ignores_walls ? LEFT_OUT : UNNAMED;
    if (picture->ignores_walls && !surface_is_seen(item->surface))
        return LEFT_OUT;
    return picture->writes_ids ? NAMED + item->node->id : NAMED;
}

static void use_data(const ItemPass *pass, const Item *item, int variant)
{
    const DataPicture *picture = pass->data;
    if (!picture->ignores_walls)
        draw_set_render_state(item->surface);
    if (!surface_is_seen(item->surface)) {
        surface_use_data(pass->frame, item, DATA_NOTHING, 0);
        return;
    }
    // What is added or multiplied hides nothing, and nor does glass hide a named object.
    bool hides = picture->least_alpha < 0.5f || item->surface->blend == BLEND_NORMAL;
    bool is_wanted = variant != UNNAMED && picture->names.count > 0;
    surface_use_data(pass->frame, item, hides || is_wanted ? picture->kind : DATA_NOTHING,
                     is_wanted ? 1 / 255.0f : picture->least_alpha);
    int id = variant - NAMED, low = id & 255, high = id >> 8;
    vec4s value =
        picture->writes_ids ? (vec4s){{(float)low / 255, (float)high / 255, 0, 1}} : (vec4s){{1, 1, 1, 1}};
    uniform_vec4("u_constant", variant == UNNAMED ? (vec4s){0} : value);
}

static void draw_data(Frame *frame, const Tile *tile, const void *picture)
{
    glClearBufferfv(GL_COLOR, 0, (const float[4]){0});
    ItemPass pass = {
        .frame = frame, .view = &tile->view, .data = picture, .variant = variant_by_name, .use = use_data};
    draw_items(&pass, 0, frame->plan->items.count);
}

Target *data_pass_draw(Frame *frame, const DataPicture *picture)
{
    bool is_coverage = picture->kind == DATA_CONSTANT && !picture->writes_ids;
    GLenum format = is_coverage ? GL_R8 : picture->kind == DATA_DEPTH ? GL_R32F : GL_RGBA8;
    return canvas_draw_output(
        frame, &(CanvasPicture){
                   .format = format, .is_antialiased = is_coverage, .draw = draw_data, .data = picture});
}
