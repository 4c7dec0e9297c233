#include "render/surface/surfaces.h"

#include "render/surface/decals.h"
#include "render/surface/draw.h"
#include "render/surface/surface_program.h"

static int variant_by_decals(const ItemPass *pass, const Item *item)
{
    return decals_apply(pass->frame, pass->data, item) ? 2 : 1;
}

static void use_surface(const ItemPass *pass, const Item *item, int variant)
{
    draw_set_render_state(item->surface);
    if (surface_is_seen(item->surface))
        surface_use_paint(pass->frame, pass->data, item, PAINT_SURFACE);
    else if (variant == 2)
        surface_use_paint(pass->frame, pass->data, item, PAINT_DECALS);
    else
        surface_use_data(pass->frame, item, DATA_NOTHING, 0);
}

void surfaces_draw(Frame *frame, const Tile *tile, size_t first, size_t end)
{
    ItemPass pass = {
        .frame = frame, .view = &tile->view, .data = tile, .variant = variant_by_decals, .use = use_surface};
    draw_items(&pass, first, end);
}

// Drawing the items four more times must cost well under what their pixels outside `reach` save.
static bool pays_to_split(const Frame *frame, const Tile *tile, PixelRect reach, size_t first, size_t end)
{
    enum { PIXELS_A_TRIANGLE = 200, TRIANGLES_A_DRAW = 20 };
    const Item *items = frame->plan->items.items;
    double triangles = 0, outside = 0;
    for (const Item *item = items + first; item < items + end; item++) {
        PixelRect covered = view_screen_rect(&tile->view, item->bounds);
        outside += pixel_rect_area(covered) - pixel_rect_area(pixel_rect_intersection(covered, reach));
        triangles += TRIANGLES_A_DRAW + (double)item->geometry->mesh->index_count / 3;
    }
    return outside > PIXELS_A_TRIANGLE * triangles;
}

// llvmpipe cannot skip the decals' code where there are none, so one poster would slow a whole wall by half.
// The pixels around the decals are drawn apart, without that code.
void surfaces_draw_receivers(Frame *frame, const Tile *tile, size_t first, size_t end)
{
    PixelRect parts[5] = {decals_reach(frame->plan->decals, tile)};
    if (!frame->context->gpu->is_software || !pays_to_split(frame, tile, parts[0], first, end)) {
        surfaces_draw(frame, tile, first, end);
        return;
    }
    pixel_rect_surround((PixelRect){0, 0, tile->view.width, tile->view.height}, parts[0], parts + 1);
    Tile beside = *tile;
    beside.is_beside_decals = true;
    glEnable(GL_SCISSOR_TEST);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        glScissor(parts[i].x, parts[i].y, parts[i].width, parts[i].height);
        if (parts[i].width)
            surfaces_draw(frame, i == 0 ? tile : &beside, first, end);
    }
    glDisable(GL_SCISSOR_TEST);
}
