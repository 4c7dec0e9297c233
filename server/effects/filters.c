#include "effects/filters.h"

#include <cglm/struct.h>

#include "base/pixel_rect.h"

// The least sigma of a blur on a coarse grid, in its texels. Below it, stretching the result back would show.
#define NARROWEST_BLUR 2.0f
#define NARROWEST_GLOW 1.5f

// In sigmas. Further out, the weight is less than one 8-bit level of white on black.
#define REACH 3.5f

// Tiles are this many pixels a side, and are found from cells of half that.
enum { TILE = 8, CELL = TILE / 2 };

const Picture *plan_input_in(EffectPlan *plan, ColorSpace space)
{
    plan->mixes_srgb = space == COLOR_SPACE_SRGB;
    if (!plan->mixes_srgb)
        return plan->input;
    EffectPass *pass = plan_pass(plan, "encode", plan->input->grid);
    pass->library = "encode";
    pass_read_texels(pass, "source", plan->input);
    return pass->result;
}

static EffectPass *filter_pass(EffectPlan *plan, const char *function, const Picture *source,
                               PictureGrid grid)
{
    EffectPass *pass = plan_pass(plan, function, grid);
    pass->library = "gaussian";
    pass->result->channels = source->channels;
    pass->result->is_exact = source->is_exact;
    return pass;
}

// A picture on the grid where it is blurred.
typedef struct {
    const Picture *picture;
    float sigma, reach; // in its texels
} Blurring;

static void set_kernel(EffectPass *pass, Blurring from, vec2s direction)
{
    PictureGrid grid = from.picture->grid;
    pass_vec2(pass, "stride", (vec2s){{direction.x / grid.width, direction.y / grid.height}});
    pass_vec2(pass, "kernel",
              (vec2s){{from.sigma > 0 ? expf(-0.5f / (from.sigma * from.sigma)) : 0, from.reach}});
    pass->samples = 2 * from.reach + 1;
}

static const Picture *blur_along(EffectPlan *plan, Blurring from, vec2s direction)
{
    EffectPass *pass = filter_pass(plan, "gaussian", from.picture, from.picture->grid);
    pass_read_texels(pass, "source", from.picture);
    set_kernel(pass, from, direction);
    return pass->result;
}

// A border of one texel lies outside the frame. It keeps the colour of the frame's very edge for clamping to
// repeat, where the outermost texel inside would be an average over many pixels.
static PictureGrid bordered_grid(const EffectPlan *plan, int texel_size)
{
    PictureGrid grid = plan_grid(plan, texel_size);
    grid.width += 2;
    grid.height += 2;
    grid.corner = glms_vec2_negate(grid.texel);
    return grid;
}

static Blurring shrink(EffectPlan *plan, const Picture *picture, float sigma, float narrowest)
{
    int texel = (int)picture->grid.texel.x;
    while (sigma >= narrowest * 2 * texel) {
        texel *= 2;
        EffectPass *halve = filter_pass(plan, "halve", picture, bordered_grid(plan, texel));
        pass_read(halve, "source", picture);
        picture = halve->result;
    }
    // Shrinking (a box) and stretching back (a tent) blur too.
    float resampling_variance = texel > 1 ? (1 - 1.0f / (texel * texel)) / 12 + 1.0f / 6 : 0;
    float rest = sqrtf(MAX(glm_pow2(sigma / texel) - resampling_variance, 0));
    return (Blurring){picture, rest, 2 * ceilf(REACH * rest / 2)};
}

static const Picture *blur(EffectPlan *plan, Blurring blurring)
{
    blurring.picture = blur_along(plan, blurring, (vec2s){{1, 0}});
    return blur_along(plan, blurring, (vec2s){{0, 1}});
}

const Picture *plan_gaussian(EffectPlan *plan, const Picture *picture, float sigma)
{
    return blur(plan, shrink(plan, picture, sigma, NARROWEST_BLUR));
}

PictureGrid plan_glow_grid(const EffectPlan *plan, float sigma)
{
    return sigma >= 2 * NARROWEST_GLOW ? bordered_grid(plan, 2) : plan_grid(plan, 1);
}

const Picture *plan_glow(EffectPlan *plan, const Picture *picture, float sigma)
{
    return blur(plan, shrink(plan, picture, sigma, NARROWEST_GLOW));
}

void plan_gaussian_in_apply(EffectPlan *plan, const Picture *picture, float sigma)
{
    Blurring blurring = shrink(plan, picture, sigma, NARROWEST_BLUR);
    if (blurring.picture->grid.texel.x == 1) {
        blurring.reach = floorf(REACH * blurring.sigma);
        pass_read_texels(plan->apply, "blurred", blur_along(plan, blurring, (vec2s){{1, 0}}));
    } else { // a pass on the coarse grid takes fewer taps than fx_apply() would
        pass_read(plan->apply, "blurred", blur(plan, blurring));
        blurring.sigma = blurring.reach = 0;
    }
    set_kernel(plan->apply, blurring, (vec2s){{0, 1}});
}

// The windows are in the source's texels, and the first starts at the rectangle's corner.
static const Picture *search_windows(EffectPlan *plan, const char *function, const Picture *source,
                                     int texel_size, PixelRect window)
{
    EffectPass *pass = plan_pass(plan, function, plan_grid(plan, texel_size));
    pass->library = "windows";
    pass->result->channels = 1;
    pass->samples = pixel_rect_area(window);
    pass_read_texels(pass, "source", source);
    pass_float(pass, "stride", (float)texel_size / source->grid.texel.x);
    pass_vec4(pass, "window", (vec4s){{window.x, window.y, window.width, window.height}});
    return pass->result;
}

const Picture *plan_changes(EffectPlan *plan, const Picture *picture)
{
    // A cell takes in the first texels of the next ones, or a change between two cells would go unseen.
    return search_windows(plan, "changes", picture, CELL, (PixelRect){0, 0, CELL + 1, CELL + 1});
}

const Picture *plan_greatest_near(EffectPlan *plan, const Picture *picture, int texel_size, vec2s margin)
{
    int source_size = (int)picture->grid.texel.x, across = texel_size / source_size;
    int x = (int)ceilf(margin.x / source_size), y = (int)ceilf(margin.y / source_size);
    return search_windows(plan, "greatest", picture, texel_size,
                          (PixelRect){-x, -y, across + 2 * x, across + 2 * y});
}

const Picture *plan_tiles_near(EffectPlan *plan, const Picture *changes, vec2s margin)
{
    // Wide margins take a step for each direction, on the tiles' own grid.
    const Picture *rows = plan_greatest_near(plan, changes, TILE, (vec2s){{margin.x, MIN(margin.y, TILE)}});
    return margin.y > TILE ? plan_greatest_near(plan, rows, TILE, (vec2s){{0, margin.y - TILE}}) : rows;
}

const Picture *plan_placed_photo(EffectPlan *plan, AssetRef asset, Box2d rectangle)
{
    vec2s size = glms_vec2_maxv(glms_vec2_sub(rectangle.max, rectangle.min), glms_vec2_fill(1e-3f));
    const Picture *photo =
        plan_picture(plan, (Picture){.kind = PICTURE_PHOTO, .asset = asset, .shown_size = size});
    int width = plan->scene->width, height = plan->scene->height;
    int left = CLAMP(floorf(rectangle.min.x), 0, width - 1),
        top = CLAMP(floorf(rectangle.min.y), 0, height - 1);
    int right = CLAMP(ceilf(rectangle.max.x), left + 1, width);
    int bottom = CLAMP(ceilf(rectangle.max.y), top + 1, height);
    EffectPass *pass =
        plan_pass(plan, "place", (PictureGrid){right - left, bottom - top, {{left, top}}, {{1, 1}}});
    pass->library = "place_photo";
    pass_read(pass, "photo", photo);
    pass->samples =
        4 + (double)photo->grid.width * photo->grid.height / ((double)(right - left) * (bottom - top));
    pass_vec2(pass, "corner", glms_vec2_sub(rectangle.min, pass->result->grid.corner));
    pass_vec2(pass, "density", (vec2s){{photo->grid.width / size.x, photo->grid.height / size.y}});
    return pass->result;
}

vec2s plan_quarter_texel(const EffectPlan *plan, int texel_size)
{
    float pixels = texel_size > 1 ? texel_size / 4.0f : 0;
    return (vec2s){{pixels / plan->scene->width, pixels / plan->scene->height}};
}

static const Picture *smooth_by_depth(EffectPlan *plan, const Picture *coarse, vec2s direction)
{
    EffectPass *pass = plan_pass(plan, "smoothed", coarse->grid);
    pass->library = "smooth_by_depth";
    pass_read_texels(pass, "coarse", coarse);
    pass_vec2(pass, "direction", direction);
    return pass->result;
}

void plan_by_depth(EffectPlan *plan, EffectPass *pass, int rounds)
{
    vec2s scale = glms_vec2_divs((vec2s){{1, plan->scene->focus_depth}}, plan->scene->focus_span);
    pass_vec2(pass, "depth_scale", scale);
    const Picture *coarse = pass->result;
    for (int i = 0; i < rounds; i++)
        coarse = smooth_by_depth(plan, smooth_by_depth(plan, coarse, (vec2s){{1, 0}}), (vec2s){{0, 1}});
    pass_read_texels(plan->apply, "coarse", coarse);
    pass_vec2(plan->apply, "depth_scale", scale);
}
