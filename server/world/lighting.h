// The frame's lights, environment and tone mapping.
#pragma once

#include "world/item.h"
#include "world/view.h"

typedef struct {
    LightType type;
    vec3s light; // linear colour times intensity
    vec3s position, direction;
    float range;                    // 0: endless
    float inner_angle, outer_angle; // degrees from the axis
    bool cast_shadow;
    bool has_soft_shadow; // also while an animation has the softness at 0
    float shadow_softness;
    float angular_diameter, radius; // of a directional light, in degrees, and of a point or spot
    bool has_size;                  // it is given one of these, even if that is 0
    vec2s size;                     // of an area light
} Light;

typedef LIST_OF(Light) LightList;

// A light's strength at an angle from its axis is (cos(angle) * scale + offset) squared, within 0 to 1.
typedef struct {
    float scale, offset;
} LightCone;

// A spot's runs from 0 at its outer angle to 1 at its inner. Any other light's is 1 all around.
LightCone light_cone(const Light *light);

typedef struct {
    vec3s ambient;
    LightList lights; // all but the ambient ones
    const Light
        *sun; // the first directional light that casts a shadow, or else the first; NULL if there is none
    bool has_environment;
    bool environment_casts; // contact shadows, onto catchers
    SceneEnvironment environment;
    ToneMapping tone_mapping;
    float exposure_gain;
} Lighting;

// From the scene's keys and the models' own lights.
bool lighting_resolve(FrameContext *context, const Scene *scene, const View *view, ItemList items,
                      LightList model_lights, Lighting *lighting);
