// A scene's camera.
#pragma once

#include "base/field.h"
#include "scene/selector.h"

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
typedef enum { FRAMING_BOUNDS, FRAMING_TIGHT } Framing;
typedef enum { WORLD_UP_Y, WORLD_UP_Z } WorldUp;
typedef enum { TONE_NEUTRAL, TONE_ACES, TONE_AGX, TONE_NONE } ToneMapping;

typedef struct {
    Origin origin;
    vec3s position, target, up;
    SceneOrbit orbit;
    vec3s rvec, tvec;
    WorldUp world_up;
    Selector from_model; // a camera of the first model that has any gives the pose and the lens
    Framing framing;
    float margin, shadow_margin;
    Projection projection;
    float fov, view_height;
    SceneIntrinsics intrinsics;
    float near, far;
    ToneMapping tone_mapping;
    float exposure;
} SceneCamera;

bool camera_has_opencv_pose(const SceneCamera *camera);

// Whether the camera's keys say where it stands.
bool camera_is_placed(const SceneCamera *camera);

// Whether the camera's keys leave its place or its lens to be fitted to the objects.
bool camera_is_automatic(const SceneCamera *camera);

// The share of the picture on each side in which contact shadows fade out, or NAN if they are not kept in it.
float camera_shadow_margin(const SceneCamera *camera);
