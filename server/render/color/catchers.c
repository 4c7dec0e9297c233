// Where catchers may overlap, each round is drawn twice. The first draw only sets the stencil's own bit
// wherever a catcher is. The second paints where that bit is set, and clears it, so that no later catcher
// paints there.
#include "render/color/catchers.h"

// In the order of drawing. A tinted shadow multiplies what is behind it. So that it shows on transparency
// too, and leaves the fog in front of it alone, two rounds before it add what it would lose.
typedef enum { FOG_KEPT, TINT_ON_CLEAR, SHADOW, REFLECTION, DECALS, LAYER_COUNT } Layer;

typedef struct {
    const Painter *painter;
    Layer layer;
    bool may_overlap;
} Round;

static int variant_in_round(const ItemPass *pass, const Item *item)
{
    const Round *round = pass->data;
    size_t index = (size_t)(item - pass->stage->world->items.items);
    const Painter *painter = round->painter;
    if (round->layer == DECALS)
        return item->has_decals;
    if (round->layer == REFLECTION)
        return painter->mirrors && painter->mirrors->numbers ? painter->mirrors->numbers[index]
                                                             : item_is_mirror(item);
    if (round->layer != SHADOW && !item->material->is_tinted)
        return 0;
    return 1 + contact_shadow_number(painter->contact_shadows, index);
}

// A black shadow darkens light by one amount, and covers transparency by another. Over an opaque background
// only the first matters, and with fog the shader looks up which is behind it: then the shadow is plain black
// with some alpha. Otherwise the shader gives both amounts, and the blending applies each to its own
// channels. Beside a packed tile, only the alpha is noted, and the resolve does the rest.
static const char *blend_layer(const Round *round, const ItemMaterial *material, Blending *blending)
{
    static const struct {
        Blending blending;
        const char *defines;
    } layers[] = {
        [FOG_KEPT] = {BLENDING_SUM, "#define TINTED\n#define FOG_KEPT\n"},
        [TINT_ON_CLEAR] = {BLENDING_BEHIND, "#define TINTED\n#define TINT_ON_CLEAR\n"},
        [SHADOW] = {BLENDING_FILTER, "#define TINTED\n"},
        [REFLECTION] = {BLENDING_OVER, "#define MIRROR\n"},
    };
    if (round->layer != SHADOW || material->is_tinted) {
        *blending = layers[round->layer].blending;
        return layers[round->layer].defines;
    }
    *blending = BLENDING_NONE;
    if (round->painter->is_packed)
        return NULL;
    bool is_over_light = round->painter->stage->world->background.is_opaque;
    *blending = is_over_light || round->painter->effects->are_applied ? BLENDING_OVER : BLENDING_FILTER;
    return is_over_light ? "#define OVER_LIGHT\n" : NULL;
}

static bool has_layer(const Painter *painter, Layer layer, bool is_planning)
{
    return layer == FOG_KEPT        ? painter->effects->are_applied
           : layer == TINT_ON_CLEAR ? !painter->stage->world->background.is_opaque
                                    : layer != DECALS || is_planning || painter->decals;
}

static int variant_with_stencil(const ItemPass *pass, const Item *item)
{
    (void)pass;
    return item->material->has_stencil;
}

// Whatever the catcher's own test compares, it does so without the own bit.
static void choose_setting_bit(const ItemPass *pass, const Item *item, int variant, ItemDraw *draw)
{
    (void)pass, (void)item, (void)variant;
    StencilState own = draw->pipeline.stencil;
    draw->pipeline.stencil = (StencilState){own.compare ? own.compare : GL_ALWAYS,
                                            own.ref | STENCIL_OWN_BIT,
                                            own.read_mask,
                                            STENCIL_OWN_BIT,
                                            GL_KEEP,
                                            GL_KEEP,
                                            GL_REPLACE};
    item_draw_no_color(draw);
}

static void choose_painting(const ItemPass *pass, const Item *item, int variant, ItemDraw *draw)
{
    const Round *round = pass->data;
    if (round->may_overlap)
        draw->pipeline.stencil = (StencilState){GL_EQUAL, STENCIL_OWN_BIT, STENCIL_OWN_BIT, STENCIL_OWN_BIT,
                                                GL_KEEP,  GL_KEEP,         GL_ZERO};
    if (!item->material->color_write) {
        item_draw_no_color(draw);
        return;
    }
    const Painter *painter = round->painter;
    painter_choose(painter, item, round->layer == DECALS ? PAINT_DECALS : PAINT_SHADOW, draw);
    if (round->layer == DECALS)
        return;
    draw->shader.defines[ROLE_DEFINES] = blend_layer(round, item->material, &draw->pipeline.blending);
    const Background *background = &pass->stage->world->background;
    uniform_float(&draw->uniforms, "u_background_alpha",
                  background->is_opaque ? 1 : background->keys->color.a);
    uniform_float(&draw->uniforms, "u_reflectivity", item->material->reflectivity);
    if (round->layer != REFLECTION)
        contact_shadow_add_uniforms(pass->stage, painter->contact_shadows, variant - 1, &draw->uniforms);
    else if (painter->mirrors && painter->mirrors->numbers)
        mirror_add_uniforms(&painter->mirrors->list.items[variant - 1], &draw->uniforms);
}

static void choose_own_stencil(const ItemPass *pass, const Item *item, int variant, ItemDraw *draw)
{
    (void)pass, (void)item, (void)variant;
    item_draw_no_color(draw);
}

// With `wanted`, it only notes the programs.
static void run(const ItemPass *pass, ItemRange range, WantedPrograms *wanted)
{
    if (wanted)
        items_want_programs(pass, range, wanted);
    else
        items_draw(pass, range);
}

static void run_rounds(const Painter *painter, const Tile *tile, ItemRange range, WantedPrograms *wanted)
{
    if (painter->is_mirrored)
        return;
    const Item *first = &painter->stage->world->items.items[range.first];
    Round round = {.painter = painter,
                   .may_overlap = range.end - range.first > 1 || !first->geometry->is_flat ||
                                  first->material->has_stencil};
    ItemPass pass = painter_pass(painter, tile, &round);
    pass.variant = variant_in_round;
    for (round.layer = 0; round.layer < LAYER_COUNT; round.layer++) {
        if (!has_layer(painter, round.layer, wanted))
            continue;
        pass.choose = choose_setting_bit;
        if (round.may_overlap)
            run(&pass, range, wanted);
        pass.choose = choose_painting;
        run(&pass, range, wanted);
    }
    pass.variant = variant_with_stencil;
    pass.choose = choose_own_stencil;
    run(&pass, range, wanted);
}

void catchers_draw(const Painter *painter, const Tile *tile, ItemRange range)
{
    if (tile->caught) { // they are the last items, so their depth matters nowhere
        PixelRect reach = view_screen_rect(&tile->view, painter->catchers_reach);
        target_bind_together(painter->stage->gpu, &tile->caught, 1, tile->targets[0]);
        target_scissor(&reach);
    }
    run_rounds(painter, tile, range, NULL);
    target_scissor(NULL);
}

void catchers_want_programs(const Painter *painter, ItemRange range, WantedPrograms *wanted)
{
    run_rounds(painter, NULL, range, wanted);
}
