// A scene as the request wrote it, typed and checked. An animation can set any member and the next frame
// follows: the only derived members are the defaults of lights, which scene_set_time() fills in again.
#pragma once

#include "base/json.h"
#include "effects/effect.h"
#include "scene/camera.h"
#include "scene/label.h"
#include "scene/lighting.h"
#include "scene/object.h"
#include "scene/output.h"

typedef struct {
    const cJSON *json; // only while the scene is being read
    size_t count;
    float *times;
    void *values; // of the type of the animation's target
} Keyframes;

typedef LIST_OF(Effect) EffectList;

typedef struct Scene {
    Origin origin;
    int version;
    double start_time; // the request's `time`
    float time;        // the moment that the scene is set to
    SceneObjectList objects;
    LIST_OF(SceneLight) lights;
    LIST_OF(SceneDecal) decals;
    LIST_OF(SceneLabel) labels;
    EffectList effects;
    LIST_OF(struct SceneAnimation) animations;
    SceneSequence sequence;
    SceneOutput output;
    SceneBackground background;
    SceneEnvironment environment;
    LightingMethod lighting;
    float lighting_quality;
    SceneCamera camera;
    LIST_OF(struct ScenePicture *) pictures; // the scenes that it takes as pictures
    const struct Scene *outer;               // the one that takes it as a picture, or NULL
    // For an automatic camera and `normalize`, the same scene left at time 0. It is this one where nothing is
    // animated.
    const struct Scene *at_start;
} Scene;

// Reads and checks a scene, and sets it to its own `time`. NULL, with every error in `problem`, if it is
// wrong.
Scene *scene_read(Bytes json, Arena *arena, Problem *problem);
Scene *scene_read_tree(const cJSON *json, Arena *arena, Problem *problem);

// The moment of a frame of the sequence; a still is frame 0.
float scene_frame_time(const Scene *scene, int frame);

// Sets `time` and every animated member, in the scenes within it too.
void scene_set_time(Scene *scene, float time);

// Whether an animation, of the scene or of one around it, targets this member of the scene.
bool scene_animates(const Scene *scene, const void *member);
