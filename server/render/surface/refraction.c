#include "render/surface/refraction.h"

#include "gpu/program.h"

// Each copy costs about as much as drawing the frame's background twice, and a picture's worth of memory.
enum { MAX_BACKDROPS = 4, GRID = 32 };

typedef struct {
    size_t first_item;
    bool is_blurred; // some glass over it is rough, and reads its mipmaps
    Target *copy;
} Backdrop;

struct Refraction {
    Backdrop backdrops[MAX_BACKDROPS];
    size_t count;
    const Backdrop *current;
};

// A coarse picture of where items have been drawn: a bit for each cell.
typedef struct {
    uint32_t rows[GRID];
} Coverage;

// Returns whether the rectangle touches a cell that was already covered.
static bool cover(Coverage *coverage, const View *view, PixelRect rect)
{
    if (rect.width <= 0 || rect.height <= 0)
        return false;
    int left = rect.x * GRID / view->width, right = (rect.x + rect.width - 1) * GRID / view->width;
    int top = rect.y * GRID / view->height, bottom = (rect.y + rect.height - 1) * GRID / view->height;
    uint32_t columns = (UINT32_MAX << left) & (UINT32_MAX >> (GRID - 1 - right)), overlap = 0;
    for (int row = top; row <= bottom; row++) {
        overlap |= coverage->rows[row] & columns;
        coverage->rows[row] |= columns;
    }
    return overlap != 0;
}

// With too many layers, the nearest matter most, so the second furthest joins the furthest.
static void add_backdrop(Refraction *refraction, size_t first_item)
{
    Backdrop *backdrops = refraction->backdrops;
    if (refraction->count == MAX_BACKDROPS) {
        backdrops[0].is_blurred |= backdrops[1].is_blurred;
        for (size_t i = 1; i + 1 < MAX_BACKDROPS; i++)
            backdrops[i] = backdrops[i + 1];
        refraction->count--;
    }
    backdrops[refraction->count++] = (Backdrop){.first_item = first_item};
}

Refraction *refraction_plan(Frame *frame)
{
    ItemList items = frame->plan->items;
    const View *view = &frame->plan->canvas->view;
    Refraction *refraction = ARENA_NEW(frame->context->arena, Refraction, 1);
    Coverage since_copy = {0};
    for (size_t i = 0; i < items.count; i++) {
        const Item *item = &items.items[i];
        bool is_glass = surface_is_glass(item->surface);
        if (!is_glass && !refraction->count)
            continue;
        PixelRect rect = view_screen_rect(view, item->bounds);
        bool overlaps = cover(&since_copy, view, rect);
        if (!is_glass)
            continue;
        if (overlaps || !refraction->count) {
            add_backdrop(refraction, i);
            since_copy = (Coverage){0};
            cover(&since_copy, view, rect);
        }
        refraction->backdrops[refraction->count - 1].is_blurred |= surface_is_frosted(item->surface);
    }
    return refraction->count ? refraction : NULL;
}

size_t refraction_next_backdrop(const Refraction *refraction, size_t index)
{
    for (size_t i = 0; refraction && i < refraction->count; i++)
        if (refraction->backdrops[i].first_item > index)
            return refraction->backdrops[i].first_item;
    return SIZE_MAX;
}

static void copy_picture(Gpu *gpu, const Target *picture, Backdrop *backdrop)
{
    int width = picture->shape.width, height = picture->shape.height;
    int levels = backdrop->is_blurred ? ilogbf((float)MAX(width, height)) + 1 : 1;
    target_release(backdrop->copy);
    backdrop->copy = target_acquire(
        gpu,
        (TargetShape){.width = width, .height = height, .color = picture->shape.color, .levels = levels});
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, backdrop->copy->framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (backdrop->is_blurred) {
        glBindTexture(GL_TEXTURE_2D, backdrop->copy->color);
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    target_bind(picture);
}

void refraction_reach_item(Frame *frame, const Tile *tile, size_t index)
{
    Refraction *refraction = frame->plan->refraction;
    for (size_t i = 0; refraction && i < refraction->count; i++) {
        Backdrop *backdrop = &refraction->backdrops[i];
        if (backdrop->first_item != index)
            continue;
        refraction->current = backdrop;
        if (tile->whole)
            copy_picture(frame->context->gpu, tile->whole, backdrop);
    }
}

void refraction_set_uniforms(const Frame *frame)
{
    const Backdrop *backdrop = frame->plan->refraction->current;
    const Target *copy = backdrop->copy;
    mat4s clip = view_clip_matrix(&frame->plan->canvas->view, frame->view.position, true);
    uniform_mat4("u_backdrop_clip", &clip);
    uniform_vec2("u_backdrop_size", (vec2s){{(float)copy->shape.width, (float)copy->shape.height}});
    uniform_texture(frame->context->gpu, "u_backdrop", copy->color,
                    backdrop->is_blurred ? SAMPLER_MIPMAP : SAMPLER_LINEAR);
}

void refraction_release(Refraction *refraction)
{
    for (size_t i = 0; refraction && i < refraction->count; i++)
        target_release(refraction->backdrops[i].copy);
}
