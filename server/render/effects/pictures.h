// The textures behind one effect's pictures. Each is made when a pass first needs it, and given back after
// the last pass that reads it.
#pragma once

#include "effects/plan.h"
#include "render/draw/geometry_pass.h"

// What a run of the chain works from.
typedef struct {
    const Stage *stage;
    const SurfaceEffects *surface_effects;
    const Target *depth, *normals; // NULL unless an effect reads them
} ChainFrame;

typedef struct {
    GLuint texture;
    Target *target; // if the texture is from the pool
    bool is_made;
    int readers;  // that have yet to be drawn
    mat4s matrix; // of a shadow
} PictureSlot;

typedef struct {
    const ChainFrame *frame;
    const EffectPlan *plan;
    PictureSlot *slots; // by Picture.index
} PictureSet;

// EffectScene.load.
void picture_load(void *stage, Picture *picture);

// Whether any pass reads between the texels of a picture of 32-bit floats.
bool pictures_filter_floats(const EffectPlan *plan);

// Those that draw the items for the plan's pictures.
void pictures_want_programs(const ChainFrame *frame, const EffectPlan *plan, WantedPrograms *wanted);

// `input` is the texture of the frame as the effect receives it.
PictureSet pictures_open(const ChainFrame *frame, const EffectPlan *plan, GLuint input);

// Makes what the pass reads, which may change the bound target.
void pictures_prepare(const PictureSet *set, const EffectPass *pass);

void pictures_add_uniforms(const PictureSet *set, const EffectPass *pass, const char *prefix,
                           Uniforms *uniforms);

// Gives back what no later pass reads.
void pictures_finish(const PictureSet *set, const EffectPass *pass);

// A target for the pass's result.
Target *pictures_result(const PictureSet *set, const EffectPass *pass);
