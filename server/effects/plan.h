// What an effect asks of the renderer for one frame: values for its GLSL, pictures to read, passes to draw.
#pragma once

#include "base/bounds.h"
#include "effects/effect.h"
#include "effects/glsl/uniforms.h"
#include "effects/glsl/user_glsl.h"
#include "effects/picture.h"

// The frame, as far as effects may know it.
typedef struct EffectScene {
    int width, height;
    float time;
    int most_side; // of a picture, on this device
    bool has_objects, has_glass, has_catchers;
    bool has_photo; // as its background
    bool is_opaque; // the background covers every pixel
    bool allow_shaders;

    bool orthographic;
    bool is_distorted; // by a lens, which bends pictures of depth and normals too
    bool has_far;      // the request set camera.far
    float far;
    vec3s eye, right, up, forward;
    vec2s focal, center; // in pixels
    float focus_depth;   // the view depth of what the camera aims at
    float focus_span;    // the height of the view at that depth, in metres: the scale of the scene
    double triangles;    // that drawing the objects again would take
    Bounds bounds;       // of the objects; empty if there are none

    bool has_sun;
    vec3s sun_direction, sun_light; // the way its light travels; linear colour times intensity

    void *renderer; // for the three below
    bool (*has_object)(void *renderer, const char *name);
    Bounds (*bounds_of)(void *renderer, StringList names); // empty if all are hidden
    void (*load)(void *renderer, Picture *picture);        // fills in an asset's size, or reports why not
} EffectScene;

typedef struct {
    const char *name;
    bool is_on;
} PassSwitch;

typedef struct {
    const char *name;
    const Picture *picture;
    bool is_unfiltered;
} PassInput;

// What a key stands at when the request leaves it out, if that depends on the frame.
typedef struct {
    const char *key;
    float value;
} EffectDefault;

// A program of a user's. Its uniforms and inputs go by their plain names, without `fx_`.
typedef struct {
    const char *declarations, *source;
    const UserGlsl *glsl;
} UserCode;

typedef struct EffectPass {
    Arena *arena;
    const char *library; // its file, as shaders/effects/lib/NAME.glsl; NULL for the effect's own
    const char *function;
    const UserCode *user_code; // in place of a file
    LIST_OF(UniformValue) uniforms;
    LIST_OF(PassSwitch) switches;
    LIST_OF(PassInput) inputs;
    Picture *result;
    const Picture *tiles; // see pass_keep_to_tiles()
    double samples;       // that it takes for each texel, roughly, if that is more than a few
} EffectPass;

struct EffectPlan {
    Arena *arena;
    Problem *problem;
    const Effect *effect;
    const EffectScene *scene;
    const Picture *input;
    bool mixes_srgb;     // starts as the descriptor has it
    bool replaces_color; // a pass reads the input, and fx_apply() ignores its `color`
    LIST_OF(Picture *) pictures;
    LIST_OF(PassSwitch) switches;
    LIST_OF(EffectDefault) defaults;
    LIST_OF(EffectPass *) passes; // each a draw of its own, in order
    EffectPass *apply; // fx_apply(), which follows them and is fused with its neighbours in the stack
    EffectPass *mask;  // fx_cover(), likewise; NULL without a mask
};

// Runs the effect's descriptor and plans its mask. What is wrong is added to `problem`.
EffectPlan *effect_plan(const Effect *effect, const EffectScene *scene, Arena *arena, Problem *problem);

// Where to report on a key of the effect.
Place plan_place(const EffectPlan *plan, const char *key);

// A number of the effect's settings if the request gives it, and else `fallback`, which joins the defaults.
#define PLAN_SETTING(plan, settings, key, fallback) \
    plan_setting(plan, (EffectDefault){#key, fallback}, GIVEN(settings, key), (settings)->key)
float plan_setting(EffectPlan *plan, EffectDefault fallback, bool is_given, float given);

// Reports those of the names, a list at `place`, that no object has.
void plan_check_objects(const EffectPlan *plan, StringList names, Place place);

// The world bounds of the object that the effect's `key` names. Empty if it is hidden or, with a report,
// absent.
Bounds plan_object_bounds(const EffectPlan *plan, const char *name, const char *key);

// A share of the frame's shorter side, in pixels: for defaults that look the same at any output size.
float plan_share(const EffectPlan *plan, float share);

// The frame's pixels, in texels of this size.
PictureGrid plan_grid(const EffectPlan *plan, int texel_size);

// Adds a pass that fills a picture with `vec4 fx_FUNCTION(vec2 uv)`. That is the frame's uv on any grid.
EffectPass *plan_pass(EffectPlan *plan, const char *function, PictureGrid grid);

// The same for a function that gives a uvec4, into which it packs this many of the frame's pixels.
EffectPass *plan_packed_pass(EffectPlan *plan, const char *function, int columns, int rows);

// As plan_pass(), but it draws over what an earlier pass left, which nothing else may read.
EffectPass *plan_pass_over(EffectPlan *plan, const char *function, const EffectPass *under);

// A picture that the renderer makes or loads.
Picture *plan_picture(EffectPlan *plan, Picture picture);

typedef struct {
    const Picture *depth, *normals, *ids;
} FineSurfaces;

// The named objects, or all, with `fineness` texels along a pixel's side. Reading `depth` makes all three.
FineSurfaces plan_fine_surfaces(EffectPlan *plan, StringList names, int fineness);

// These set `uniform ... fx_NAME`. The GLSL file declares it, unless it is a key, whose value they replace.
void pass_float(EffectPass *pass, const char *name, float value);
void pass_vec2(EffectPass *pass, const char *name, vec2s value);
void pass_vec3(EffectPass *pass, const char *name, vec3s value);
void pass_vec4(EffectPass *pass, const char *name, vec4s value);
void pass_mat3(EffectPass *pass, const char *name, mat3s value);
void pass_value(EffectPass *pass, UniformValue value);
void pass_read(EffectPass *pass, const char *name, const Picture *picture);

// The same for a pass that only taps texels' centres, which llvmpipe does in half the time without a filter.
void pass_read_texels(EffectPass *pass, const char *name, const Picture *picture);

// A pass on the frame's grid is drawn only where `tiles` is above 0. Its result is 0 elsewhere.
void pass_keep_to_tiles(EffectPass *pass, const Picture *tiles);

// These add `#define fx_NAME 0 or 1`: to every pass of the effect's own file, or to one pass.
// Each setting is another program to compile, so a switch never depends on a number.
void plan_switch(EffectPlan *plan, const char *name, bool is_on);
void pass_switch(EffectPass *pass, const char *name, bool is_on);
