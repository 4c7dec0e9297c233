// A scene as the request wrote it, typed and checked. Nothing here is derived, so that an
// animation can set any member and the next frame follows.
#pragma once

#include "base/field.h"
#include "base/json.h"
#include "effects/effect.h"
#include "formats/image.h"
#include "formats/model.h"

typedef enum { PASS_COLOR, PASS_DEPTH, PASS_NORMAL, PASS_ID, PASS_FOG_MAP, PASS_COUNT } Pass;
typedef enum { ANTIALIAS_AUTO, ANTIALIAS_NONE, ANTIALIAS_FXAA, ANTIALIAS_SSAA } Antialias;

typedef struct {
    Pass items[PASS_COUNT];
    size_t count;
    bool is_list; // a list, even of one, is answered with a tar
} PassList;

extern const char *const pass_names[];
bool passes_include(const PassList *passes, Pass pass);

typedef struct {
    Origin origin;
    int width, height;
    ImageFormat format;
    int quality;
    Compression compression;
    Antialias antialias;
    PassList pass;
    float depth_scale;
} SceneOutput;

// An item of a model, by name or by index.
typedef struct {
    const char *name; // NULL: by index
    int index;
} Selector;

typedef struct {
    Origin origin;
    float azimuth, elevation, distance;
} SceneOrbit;

typedef struct {
    Origin origin;
    float fx, fy, cx, cy;
    int width, height;
    NumberList distortion; // 4, 5, 8, 12 or 14 numbers, or none
} SceneIntrinsics;

typedef enum { PROJECTION_PERSPECTIVE, PROJECTION_ORTHOGRAPHIC } Projection;
typedef enum { WORLD_UP_Y, WORLD_UP_Z } WorldUp;
typedef enum { TONE_NEUTRAL, TONE_ACES, TONE_AGX, TONE_NONE } ToneMapping;

typedef struct {
    Origin origin;
    vec3s position, target, up;
    SceneOrbit orbit;
    vec3s rvec, tvec;
    WorldUp world_up;
    Selector from_model; // a camera of the first model that has any gives the pose and the lens
    float margin;
    Projection projection;
    float fov, view_height;
    SceneIntrinsics intrinsics;
    float near, far;
    ToneMapping tone_mapping;
    float exposure;
} SceneCamera;

typedef enum { FIT_COVER, FIT_CONTAIN, FIT_STRETCH } Fit;

typedef struct {
    Origin origin;
    Color color; // with an image, it shows beside and through it
    AssetRef image;
    Fit fit;
    bool environment;
    float blur; // of the environment, 0..1
} SceneBackground;

typedef enum { PRESET_STUDIO } EnvironmentPreset;

typedef struct {
    Origin origin;
    AssetRef image;
    EnvironmentPreset preset;
    float intensity, rotation;
    bool cast_shadow; // onto shadow catchers; not given, it does so when no light casts one
} SceneEnvironment;

typedef struct {
    Origin origin;
    LightType type;
    Color color;
    float intensity;
    vec3s position, direction;
    float inner_angle, outer_angle; // from the axis
    bool cast_shadow;               // not given, it depends on the type
    float shadow_softness;
} SceneLight;

typedef enum {
    MATERIAL_STANDARD,
    MATERIAL_LAMBERT,
    MATERIAL_UNLIT,
    MATERIAL_OCCLUDER,
    MATERIAL_SHADOW_CATCHER,
} MaterialType;

typedef enum {
    COMPARE_NEVER,
    COMPARE_LESS,
    COMPARE_LESS_EQUAL,
    COMPARE_EQUAL,
    COMPARE_NOT_EQUAL,
    COMPARE_GREATER_EQUAL,
    COMPARE_GREATER,
    COMPARE_ALWAYS,
} StencilCompare;

typedef enum {
    STENCIL_KEEP,
    STENCIL_ZERO,
    STENCIL_REPLACE,
    STENCIL_INCREMENT,
    STENCIL_DECREMENT,
    STENCIL_INCREMENT_WRAP,
    STENCIL_DECREMENT_WRAP,
    STENCIL_INVERT,
} StencilOperation;

typedef struct {
    Origin origin;
    int ref, read_mask, write_mask;
    StencilCompare compare;
    StencilOperation pass, fail, depth_fail;
} SceneStencil;

typedef struct {
    Origin origin;
    float amount;     // 0 whole, 1 gone
    float noise_size; // as a share of the object's longest side
    float edge_width; // as a share of `amount`'s range
    Color edge_color;
    float edge_intensity;
    vec3s direction; // of the sweep, in the world; not given, there is none
    int seed;
} SceneDissolve;

typedef enum { BLEND_NORMAL, BLEND_ADD, BLEND_MULTIPLY } Blend;
typedef enum { FILTER_LINEAR, FILTER_NEAREST } TextureFilter;

// Only what is GIVEN overrides a model's material, and several defaults depend on the type.
typedef struct {
    Origin origin;
    MaterialType type;
    Color color, emissive;
    float opacity, metallic, roughness, emissive_intensity, normal_scale, occlusion_strength;
    AssetRef texture, metallic_roughness_texture, normal_texture, occlusion_texture, emissive_texture;
    vec2s texture_repeat; // a number or two
    TextureFilter texture_filter;
    AlphaMode alpha_mode;
    float alpha_cutoff;
    int queue;
    Blend blend;
    bool double_sided, depth_test, depth_write, color_write;
    SceneStencil stencil;
    SceneDissolve dissolve;
} SceneMaterial;

// An entry of `materials`. Its key is a material's name or, failing that, its index.
typedef struct {
    const char *key;
    SceneMaterial material;
} MaterialOverride;

typedef LIST_OF(MaterialOverride) MaterialOverrideList;

typedef struct {
    vec4s values; // Euler degrees in x, y and z, or a unit quaternion
    bool is_quaternion;
} Rotation;

typedef struct {
    vec3s position, scale;
    Rotation rotation;
    NumberList matrix; // 16 numbers that replace the other three, or none
} Transform;

typedef struct {
    Origin origin;
    Transform transform;
    Color color; // multiplies the material's
} SceneInstance;

typedef struct {
    Origin origin;
    NumberList positions, normals, uvs;
    NumberList colors; // sRGB, 3 or 4 a vertex
    IndexList indices;
} SceneMesh;

typedef enum { ANCHOR_BOTTOM, ANCHOR_CENTER } Anchor;

typedef struct {
    Origin origin;
    float size;
    Anchor anchor;
} SceneNormalize;

typedef enum {
    SHAPE_BOX,
    SHAPE_SPHERE,
    SHAPE_CYLINDER,
    SHAPE_CONE,
    SHAPE_CAPSULE,
    SHAPE_TORUS,
    SHAPE_PLANE,
    SHAPE_QUAD,
    SHAPE_COUNT
} Shape;

typedef struct SceneObject SceneObject;
typedef LIST_OF(SceneObject) SceneObjectList;

struct SceneObject {
    Origin origin;
    Shape shape;
    AssetRef model;
    Transform transform;
    SceneObjectList children;
    LIST_OF(SceneInstance) instances; // each repeats the object and its children, inside its transform
    const char *name;
    int id;
    bool visible, cast_shadow, receive_shadow, receive_decals, hide_in_fog;
    MaterialOverrideList materials;
    Selector animation, variant, scene;
    bool loop;
    SceneNormalize normalize;
    SceneMesh mesh;
    SceneMaterial material;
};

typedef enum { DECAL_LIT, DECAL_FLAT } DecalShading;

typedef struct {
    Origin origin;
    Transform transform;
    AssetRef texture;
    Color color;
    float opacity, shadow_strength, max_angle;
    DecalShading shading;
    bool hide_in_fog;
} SceneDecal;

typedef enum { CONTAINER_APNG, CONTAINER_TAR, CONTAINER_STREAM } Container;

typedef struct {
    Origin origin;
    int frames;
    double fps;
    Container container;
} SceneSequence;

typedef struct {
    const cJSON *json; // only while the scene is being read
    size_t count;
    float *times;
    void *values; // of the type of the animation's target
} Keyframes;

typedef LIST_OF(Effect) EffectList;

typedef struct {
    Origin origin;
    int version;
    double start_time; // the request's `time`
    float time;        // the moment that the scene is set to
    SceneObjectList objects;
    LIST_OF(SceneLight) lights;
    LIST_OF(SceneDecal) decals;
    EffectList effects;
    LIST_OF(struct SceneAnimation) animations;
    SceneSequence sequence;
    SceneOutput output;
    SceneBackground background;
    SceneEnvironment environment;
    SceneCamera camera;
} Scene;

// Reads and checks a scene, and sets it to its own `time`. NULL, with every error in `problem`, if it is
// wrong.
Scene *scene_read(Bytes json, Arena *arena, Problem *problem);
Scene *scene_read_tree(const cJSON *json, Arena *arena, Problem *problem);

// The moment of a frame of the sequence; a still is frame 0.
float scene_frame_time(const Scene *scene, int frame);

// Sets `time` and every animated member.
void scene_set_time(Scene *scene, float time);

// Whether an animation targets this member of the scene.
bool scene_animates(const Scene *scene, const void *member);
