// All the decals' textures in one, so that one loop in a shader can paint any of them. Each has its first
// mipmap level on the left and the others stacked on the right, and no level bleeds into another.
#pragma once

#include "base/packing.h"
#include "render/textures.h"

// Zero-initialised, it is empty.
typedef struct {
    LIST_OF(const Texture *) sources;
    PixelRect *blocks;
    PixelRect whole;
    GLuint texture; // once uploaded; 0 if there are no sources
} DecalAtlas;

void decal_atlas_add(DecalAtlas *atlas, const Texture *source, Arena *arena); // NULL and repeats are skipped

// Gives each source its place. Fails if they do not fit in one texture.
bool decal_atlas_arrange(DecalAtlas *atlas, RenderContext *context);

// Where a source's first level is; 0 wide for NULL.
PixelRect decal_atlas_rect(const DecalAtlas *atlas, const Texture *source);

// Finds it in the cache, or makes it.
void decal_atlas_upload(DecalAtlas *atlas, RenderContext *context);
