// The shader that effects are appended to. It is drawn only when one of them needs the frame as a texture, or
// at the end, so that the resolve, a run of per-pixel effects and the encoding are one draw.
#pragma once

#include "render/effects/pictures.h"

enum { MOST_FUSED_EFFECTS = 16 };

typedef struct {
    const ChainFrame *frame;
    Target *source; // NULL: the photo, or without that, white
    GLuint photo;   // opaque, as sRGB values
    bool needs_fxaa;
    bool spares_photo; // FXAA keeps off the background, which it tells by the depth
    bool needs_alpha;  // the source may hold added light that its alpha does not cover
    size_t count;
    EffectPlan *plans[MOST_FUSED_EFFECTS];
    PictureSet pictures[MOST_FUSED_EFFECTS];
    int textures; // that those effects bind
    double bytes; // of those textures
} PendingShader;

// Draws the effect's own passes and appends the rest of it.
void pending_add(PendingShader *pending, EffectPlan *plan);

// Draws to RGBA8, as sRGB with straight alpha, and releases all else.
Target *pending_finish(PendingShader *pending);

// The same to RGBA32F, as light with the view depth in place of alpha.
Target *pending_finish_ambient(PendingShader *pending);
