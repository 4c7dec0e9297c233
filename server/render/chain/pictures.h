// The textures behind one effect's pictures. Each is made when a pass first needs it, and given back after
// the last pass that reads it.
#pragma once

#include "effects/plan.h"
#include "render/frame.h"

typedef struct {
    GLuint texture;
    Target *target; // if the texture is from the pool
    bool is_made;
    int readers;  // that have yet to be drawn
    mat4s matrix; // of a shadow
} PictureSlot;

typedef struct {
    Frame *frame;
    const EffectPlan *plan;
    PictureSlot *slots; // by Picture.index
} PictureSet;

// EffectScene.load.
void picture_load(void *frame, Picture *picture);

// `input` is the texture of the frame as the effect receives it.
PictureSet pictures_open(Frame *frame, const EffectPlan *plan, GLuint input);

// Makes what the pass reads, which may change the target and the program.
void pictures_prepare(const PictureSet *set, const EffectPass *pass);

// Binds it to the current program.
void pictures_bind(const PictureSet *set, const EffectPass *pass, const char *prefix);

// Gives back what no later pass reads.
void pictures_finish(const PictureSet *set, const EffectPass *pass);

// A target for the pass's result.
Target *pictures_result(const PictureSet *set, const EffectPass *pass);
