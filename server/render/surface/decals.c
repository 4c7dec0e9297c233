#include "render/surface/decals.h"

#include <cglm/struct.h>
#include <string.h>

#include "gpu/program.h"
#include "render/fog_of_war.h"
#include "render/plan/shapes.h"
#include "render/plan/transform.h"
#include "render/surface/decal_atlas.h"

#define FADE_DEGREES 10.0f
enum {
    SMALLEST_TILE_SHIFT = 2, // llvmpipe shades blocks of 4 x 4 pixels
    MOST_ENTRIES = 1 << 21,
    LIST_WIDTH = 2048,            // as in decals.glsl
    MOST_PAIRS = 4 * 1000 * 1000, // of a decal and an item, tested one by one
};

// A row of the table that decals.glsl reads.
typedef struct {
    vec4s to_local[3]; // from a position relative to the eye
    vec4s color;
    vec4s atlas_rect; // 0 wide without a texture
    vec4s shading;    // max_angle in widths of its fade; 1 if it is lit; shadow_strength
} DecalRow;

typedef struct {
    const SceneDecal *keys;
    mat4s matrix;
    const Texture *texture;
    Bounds box, painted; // around its cube, and around the surfaces inside that
    PixelRect on_canvas;
} Decal;

struct Decals {
    LIST_OF(Decal) list;
    DecalAtlas atlas;
    PixelRect on_canvas; // around them all
    int tile_shift;
    Target *rows, *tiles, *entries;
};

static bool takes_decals(const Item *item)
{
    const Surface *surface = item->surface;
    return item->is_in_view && surface->receive_decals && surface->color_write &&
           surface->queue <= LAST_OPAQUE_QUEUE;
}

static void find_receivers(ItemList items, Decal *decals, size_t count)
{
    Bounds all = BOUNDS_EMPTY, receivers = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++)
        all = bounds_union(all, decals[i].box);
    bool by_pairs = items.count * count <= MOST_PAIRS;
    for (Item *item = items.items; item < items.items + items.count; item++) {
        if (!takes_decals(item) || !bounds_overlap(item->bounds, all))
            continue;
        receivers = bounds_union(receivers, item->bounds);
        item->has_decals = !by_pairs;
        for (Decal *decal = decals; by_pairs && decal < decals + count; decal++) {
            if (bounds_overlap(item->bounds, decal->box)) {
                decal->painted = bounds_union(decal->painted, bounds_intersection(item->bounds, decal->box));
                item->has_decals = true;
            }
        }
    }
    for (size_t i = 0; !by_pairs && i < count; i++)
        decals[i].painted = bounds_intersection(receivers, decals[i].box);
}

static bool gather(Frame *frame, Decals *decals)
{
    RenderContext *context = frame->context;
    bool loaded = true;
    const char *reference = "";
    const Texture *texture = NULL;
    for (size_t i = 0; i < frame->scene->decals.count; i++) {
        const SceneDecal *keys = &frame->scene->decals.items[i];
        Decal decal = {.keys = keys, .matrix = transform_matrix(&keys->transform), .painted = BOUNDS_EMPTY};
        if (keys->texture.reference) {
            // Hundreds in a row often share one, and finding a file costs several digests.
            if (!texture || strcmp(keys->texture.reference, reference) != 0)
                texture = texture_of_asset(context, keys->texture, TEXTURE_CUTOUT);
            reference = keys->texture.reference;
            decal.texture = texture;
            loaded = loaded && texture;
        }
        bool is_hidden =
            keys->hide_in_fog && fog_of_war_hides(frame->fog_of_war, glms_vec3(decal.matrix.col[3]));
        if (is_hidden || !isnormal(glms_mat4_det(decal.matrix)))
            continue;
        // A hair larger, so that a floor in the plane of the cube's side is inside it.
        decal.matrix = glms_scale_uni(decal.matrix, 1.0001f);
        decal.box = bounds_transform(shape_bounds(SHAPE_BOX), &decal.matrix);
        *LIST_PUSH(context->arena, &decals->list) = decal;
    }
    return loaded;
}

bool decals_plan(Frame *frame)
{
    RenderContext *context = frame->context;
    Decals *decals = ARENA_NEW(context->arena, Decals, 1);
    if (!gather(frame, decals))
        return false;
    if (decals->list.count == 0)
        return true;
    find_receivers(frame->plan->items, decals->list.items, decals->list.count);
    // The atlas also holds the decals that are out of view, so that it is kept while the camera moves.
    for (size_t i = 0; i < decals->list.count; i++)
        decal_atlas_add(&decals->atlas, decals->list.items[i].texture, context->arena);
    size_t shown = 0;
    for (size_t i = 0; i < decals->list.count; i++) {
        Decal decal = decals->list.items[i];
        decal.on_canvas = view_screen_rect(&frame->plan->canvas->view, decal.painted);
        decals->on_canvas = pixel_rect_union(decals->on_canvas, decal.on_canvas);
        if (decal.on_canvas.width > 0)
            decals->list.items[shown++] = decal;
    }
    decals->list.count = shown;
    frame->plan->decals = shown ? decals : NULL;
    return decal_atlas_arrange(&decals->atlas, context);
}

static int power_of_two_at_least(size_t count)
{
    int power = 1;
    while ((size_t)power < count)
        power *= 2;
    return power;
}

static void upload_rows(const Frame *frame, Decals *decals)
{
    int height = power_of_two_at_least(decals->list.count);
    DecalRow *rows = ARENA_NEW(frame->context->arena, DecalRow, height);
    for (size_t i = 0; i < decals->list.count; i++) {
        const Decal *decal = &decals->list.items[i];
        const SceneDecal *keys = decal->keys;
        mat4s from_eye = decal->matrix;
        from_eye.col[3] = glms_vec4_sub(from_eye.col[3], glms_vec4(frame->view.position, 0));
        mat4s inverse = glms_mat4_transpose(glms_mat4_inv(from_eye));
        PixelRect rect = decal_atlas_rect(&decals->atlas, decal->texture);
        float angle = keys->max_angle >= 180 ? 180 + 2 * FADE_DEGREES : keys->max_angle;
        rows[i] = (DecalRow){
            .to_local = {inverse.col[0], inverse.col[1], inverse.col[2]},
            .color = color_linear(keys->color),
            .atlas_rect = {{(float)rect.x, (float)rect.y, (float)rect.width, (float)rect.height}},
            .shading = {{angle / FADE_DEGREES, keys->shading == DECAL_LIT, keys->shadow_strength}},
        };
        rows[i].color.w *= keys->opacity;
    }
    TargetShape shape = {.width = sizeof *rows / sizeof(vec4s), .height = height, .color = GL_RGBA32F};
    decals->rows = target_upload(frame->context->gpu, shape, GL_RGBA, GL_FLOAT, rows);
}

static PixelRect in_tiles(PixelRect pixels, int shift)
{
    int x = pixels.x >> shift, y = pixels.y >> shift;
    return (PixelRect){x, y, ((pixels.x + pixels.width - 1) >> shift) - x + 1,
                       ((pixels.y + pixels.height - 1) >> shift) - y + 1};
}

static size_t entry_count(const Decals *decals, int shift)
{
    size_t count = 0;
    for (size_t i = 0; i < decals->list.count; i++) {
        PixelRect tiles = in_tiles(decals->list.items[i].on_canvas, shift);
        count += (size_t)tiles.width * tiles.height;
    }
    return count;
}

// Where a tile's decals are in the list of entries.
typedef struct {
    uint32_t start, end;
} TileSpan;

// Adds each decal to the end of its tiles' spans; with no `entries`, it only counts.
static void fill_spans(const Decals *decals, TileSpan *spans, int columns, uint32_t *entries)
{
    for (size_t i = 0; i < decals->list.count; i++) {
        PixelRect tiles = in_tiles(decals->list.items[i].on_canvas, decals->tile_shift);
        for (int y = tiles.y; y < tiles.y + tiles.height; y++) {
            for (int x = tiles.x; x < tiles.x + tiles.width; x++) {
                uint32_t entry = spans[y * columns + x].end++;
                if (entries)
                    entries[entry] = (uint32_t)i;
            }
        }
    }
}

static void upload_tiles(const Frame *frame, Decals *decals)
{
    RenderContext *context = frame->context;
    const View *canvas = &frame->plan->canvas->view;
    decals->tile_shift = SMALLEST_TILE_SHIFT;
    while (entry_count(decals, decals->tile_shift) > MAX(MOST_ENTRIES, decals->list.count))
        decals->tile_shift++;
    PixelRect grid = in_tiles((PixelRect){0, 0, canvas->width, canvas->height}, decals->tile_shift);
    TileSpan *spans = ARENA_NEW(context->arena, TileSpan, grid.width * grid.height);
    fill_spans(decals, spans, grid.width, NULL);
    uint32_t total = 0;
    for (TileSpan *span = spans; span < spans + grid.width * grid.height; span++) {
        uint32_t count = span->end;
        *span = (TileSpan){total, total};
        total += count;
    }
    int list_height = power_of_two_at_least(total / LIST_WIDTH + 1);
    uint32_t *entries = ARENA_NEW(context->arena, uint32_t, (size_t)LIST_WIDTH * list_height);
    fill_spans(decals, spans, grid.width, entries);
    decals->tiles = target_upload(
        context->gpu, (TargetShape){.width = grid.width, .height = grid.height, .color = GL_RG32UI},
        GL_RG_INTEGER, GL_UNSIGNED_INT, spans);
    decals->entries = target_upload(
        context->gpu, (TargetShape){.width = LIST_WIDTH, .height = list_height, .color = GL_R32UI},
        GL_RED_INTEGER, GL_UNSIGNED_INT, entries);
}

void decals_prepare(Frame *frame)
{
    Decals *decals = frame->plan->decals;
    if (!decals || decals->rows)
        return;
    decal_atlas_upload(&decals->atlas, frame->context);
    upload_rows(frame, decals);
    upload_tiles(frame, decals);
}

bool decals_apply(const Frame *frame, const Tile *tile, const Item *item)
{
    return item->has_decals && frame->plan->decals && !tile->is_beside_decals;
}

PixelRect decals_reach(const Decals *decals, const Tile *tile)
{
    PixelRect listed = in_tiles(decals->on_canvas, decals->tile_shift);
    vec4s to_canvas = tile->to_canvas;
    int side = 1 << decals->tile_shift;
    int left = (int)floorf(((float)(listed.x * side) - to_canvas.z) / to_canvas.x);
    int top = (int)floorf(((float)(listed.y * side) - to_canvas.w) / to_canvas.y);
    PixelRect reach = {left, top, (int)ceilf((float)(listed.width * side) / to_canvas.x),
                       (int)ceilf((float)(listed.height * side) / to_canvas.y)};
    return pixel_rect_intersection(reach, (PixelRect){0, 0, tile->view.width, tile->view.height});
}

void decals_append_defines(const Decals *decals, Buffer *defines)
{
    buffer_append_text(defines, decals->atlas.texture ? "#define DECALS\n#define DECAL_TEXTURES\n"
                                                      : "#define DECALS\n");
}

void decals_set_uniforms(const Frame *frame)
{
    const Decals *decals = frame->plan->decals;
    Gpu *gpu = frame->context->gpu;
    uniform_texture(gpu, "u_decal_rows", decals->rows->color, SAMPLER_NEAREST);
    uniform_texture(gpu, "u_decal_tiles", decals->tiles->color, SAMPLER_NEAREST);
    uniform_texture(gpu, "u_decal_entries", decals->entries->color, SAMPLER_NEAREST);
    uniform_texture(gpu, "u_decal_atlas", decals->atlas.texture, SAMPLER_LINEAR);
    uniform_int("u_decal_tile_shift", decals->tile_shift);
    uniform_float("u_decal_edge_pixels", frame->plan->canvas->samples > 1 ? 1 : 1e-3f);
}
