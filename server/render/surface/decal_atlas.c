#include "render/surface/decal_atlas.h"

#include <math.h>

#include "base/limit.h"
#include "gpu/target.h"

// Linear, or llvmpipe would decode eight sRGB texels for each decal at each pixel.
#define ATLAS_FORMAT GL_RGBA16F

static size_t source_index(const DecalAtlas *atlas, const Texture *source)
{
    size_t index = 0;
    while (index < atlas->sources.count && atlas->sources.items[index] != source)
        index++;
    return index;
}

void decal_atlas_add(DecalAtlas *atlas, const Texture *source, Arena *arena)
{
    if (source && source_index(atlas, source) == atlas->sources.count)
        *LIST_PUSH(arena, &atlas->sources) = source; // NOLINT(bugprone-sizeof-expression)
}

static size_t atlas_bytes(const DecalAtlas *atlas)
{
    return (size_t)atlas->whole.width * atlas->whole.height * format_bytes(ATLAS_FORMAT);
}

bool decal_atlas_arrange(DecalAtlas *atlas, RenderContext *context)
{
    atlas->blocks = ARENA_NEW(context->arena, PixelRect, atlas->sources.count);
    double area = 0;
    for (size_t i = 0; i < atlas->sources.count; i++) {
        const Texture *source = atlas->sources.items[i];
        atlas->blocks[i] = (PixelRect){.width = source->width + source->width / 2, .height = source->height};
        area += (double)atlas->blocks[i].width * source->height;
    }
    int side = context->gpu->max_texture_size;
    atlas->whole =
        pack_rects(atlas->blocks, atlas->sources.count, (int)MIN(1.5 * sqrt(area), side), context->arena);
    Place place = {context->problem, "/decals", NULL};
    if (MAX(atlas->whole.width, atlas->whole.height) > side)
        return place_fail(
            place,
            "the decals' textures need %d x %d pixels together, and this renderer's textures end "
            "at %d a side; make them smaller",
            atlas->whole.width, atlas->whole.height, side);
    return limit_allows(LIMIT_DECODED, (double)(context->cache->round_size + atlas_bytes(atlas)), place);
}

PixelRect decal_atlas_rect(const DecalAtlas *atlas, const Texture *source)
{
    if (!source)
        return (PixelRect){0};
    PixelRect block = atlas->blocks[source_index(atlas, source)];
    return (PixelRect){block.x, block.y, source->width, source->height};
}

static void copy_levels(const Texture *source, PixelRect block)
{
    for (int level = 0; MIN(source->width, source->height) >> level; level++) {
        int width = source->width >> level, height = source->height >> level;
        int x = block.x + (level ? source->width : 0);
        int y = block.y + (level ? source->height - (source->height >> (level - 1)) : 0);
        glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, source->name, level);
        glBlitFramebuffer(0, 0, width, height, x, y, x + width, y + height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
}

void decal_atlas_upload(DecalAtlas *atlas, RenderContext *context)
{
    if (atlas->sources.count == 0)
        return;
    Digest key = digest_of("decal atlas", sizeof "decal atlas");
    for (size_t i = 0; i < atlas->sources.count; i++)
        key = digest_with(key, &atlas->sources.items[i]->key, sizeof(Digest));
    const Texture *kept = cache_find(context->cache, key);
    if (!kept) {
        kept = texture_create(context, key, atlas->whole.width, atlas->whole.height, ATLAS_FORMAT, 1);
        GLuint framebuffers[2];
        glGenFramebuffers(2, framebuffers);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[0]);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, kept->name, 0);
        for (size_t i = 0; i < atlas->sources.count; i++)
            copy_levels(atlas->sources.items[i], atlas->blocks[i]);
        glDeleteFramebuffers(2, framebuffers);
    }
    atlas->texture = kept->name;
}
