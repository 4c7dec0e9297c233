// What an effect asks of the renderer for one frame: values for its GLSL, pictures to read, passes to draw.
#pragma once

#include "base/bounds.h"
#include "effects/effect.h"

// The facts that defaults are fitted to.
typedef struct EffectScene {
    int width, height;
    float time;
    bool has_objects;
    bool has_far; // the request set camera.far
    bool orthographic;
    vec3s eye, right, up, forward;
    vec2s focal, center; // in pixels
    float far;
    Bounds bounds;     // of the objects; empty if there are none
    float focus_depth; // the view depth of what the camera aims at
    float focus_span;  // the height of the view at that depth, in metres: the scale of the scene
    bool has_sun;
    vec3s sun_direction, sun_light; // the way its light travels; linear colour times intensity

    // The world bounds of named objects; empty if all are hidden.
    Bounds (*bounds_of)(const struct EffectScene *scene, StringList names);
    const void *frame;
} EffectScene;

typedef enum {
    PICTURE_INPUT,             // the frame as the effect receives it
    PICTURE_PASS,              // what a pass draws
    PICTURE_DEPTH,             // r: view depth, 0 where nothing is. Unfiltered.
    PICTURE_NORMALS,           // the world normal as n * 0.5 + 0.5, and alpha 0 where nothing is
    PICTURE_OBJECTS,           // r: the share of each pixel in which `objects` are seen; with no names, any
    PICTURE_OBJECTS_UNCOVERED, // r: the same as if nothing hid them
    PICTURE_OBJECT_IDS,        // rg: the id of those seen, low byte first, and alpha 1
    PICTURE_PHOTO,             // `asset`, sRGB-encoded and premultiplied, with mipmaps
    PICTURE_IMAGE,             // `asset`, linear with straight alpha, with mipmaps, repeating
    PICTURE_CUBE,              // `asset`, a .cube file: see shaders/effects/lut.glsl
    PICTURE_AIR_SHADOW,        // a sampler2DShadow of the sun to `distance`, with a mat4 NAME_matrix
} PictureKind;

typedef struct Picture {
    PictureKind kind;
    int width, height;
    StringList objects;
    AssetRef asset;
    float distance;
    struct EffectPass *pass; // that draws it
} Picture;

typedef struct {
    const char *name;
    int size; // 1 to 4 floats, or 9 for a matrix by columns
    float values[9];
} PassUniform;

typedef struct {
    const char *name;
    bool is_on;
} PlanSwitch;

typedef struct {
    const char *name;
    const Picture *picture;
} PassInput;

typedef struct EffectPass {
    Arena *arena;
    const char *file; // under shaders/effects, without .glsl
    const char *function;
    LIST_OF(PassUniform) uniforms;
    LIST_OF(PassInput) inputs;
    Picture result;
} EffectPass;

struct EffectPlan {
    Arena *arena;
    Problem *problem;
    const Effect *effect;
    const EffectScene *scene;
    const Picture *input;
    LIST_OF(PlanSwitch) switches;
    EffectPass *apply;            // fx_apply(), which is drawn last, fused with its neighbours in the stack
    LIST_OF(EffectPass *) passes; // drawn before it, in order
};

// Runs the effect's descriptor. What is wrong is added to `problem`.
EffectPlan *effect_plan(const Effect *effect, const EffectScene *scene, Arena *arena, Problem *problem);

// Reports a 422 at one of the effect's keys.
void plan_fail(EffectPlan *plan, const char *key, const char *format, ...) PRINTF_LIKE(3);

// Adds a pass that fills a picture of its own with `vec4 fx_FUNCTION(vec2 uv)` of the effect's file.
EffectPass *plan_pass(EffectPlan *plan, const char *function, int width, int height);

// A picture that the renderer makes or loads. Without a size, it has the frame's.
const Picture *plan_picture(EffectPlan *plan, Picture picture);

// These set `uniform ... fx_NAME`. The GLSL file declares it, unless it is a key, whose value they replace.
void pass_float(EffectPass *pass, const char *name, float value);
void pass_vec2(EffectPass *pass, const char *name, vec2s value);
void pass_vec3(EffectPass *pass, const char *name, vec3s value);
void pass_vec4(EffectPass *pass, const char *name, vec4s value);
void pass_mat3(EffectPass *pass, const char *name, mat3s value);
void pass_read(EffectPass *pass, const char *name, const Picture *picture); // bilinear and clamped

// Adds `#define fx_NAME 0 or 1` to every pass of the effect's file. Each setting is a program to compile.
void plan_switch(EffectPlan *plan, const char *name, bool is_on);
