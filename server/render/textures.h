// Images as textures, decoded once and then kept.
#pragma once

#include "assets/models.h"
#include "render/context.h"

typedef enum {
    TEXTURE_COLOR,  // sRGB, sampled as linear, straight alpha; with mipmaps
    TEXTURE_CUTOUT, // the same, for where alpha shows: transparent texels take their neighbours' colour
    TEXTURE_DATA,   // sampled as stored; with mipmaps
    TEXTURE_PHOTO,  // upright and in sRGB, sampled as stored, so that a shader decodes it exactly; no mipmaps
} TextureKind;

typedef struct {
    GLuint name;
    Digest key; // for caching what is made from it
    int width, height;
    bool has_alpha;
} Texture;

// NULL, with the reason in the context's problem, if the image cannot be had.
const Texture *texture_of_asset(RenderContext *context, AssetRef ref, TextureKind kind);

typedef struct {
    size_t image;
    TextureKind kind;
    const Texture **texture; // where to put it
} ModelTexture;

// The same for several images of a model, which are decoded side by side.
bool textures_of_model(RenderContext *context, const ModelAsset *asset, const ModelTexture *wanted,
                       size_t count);

// A new texture with undefined texels, kept in the cache under `key` and bound to GL_TEXTURE_2D.
Texture *texture_create(RenderContext *context, Digest key, int width, int height, GLenum format, int levels);
