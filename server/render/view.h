// The camera of one frame, with nothing left to default.
#pragma once

#include "base/bounds.h"

enum { DISTORTION_TERMS = 14 };

typedef struct {
    int width, height;
    vec3s position, target;
    vec3s right, up, forward; // unit vectors in the world
    bool orthographic;
    // A point at (x, y) along right and up, and z along forward, is on the pixel
    // center + focal * (x, -y) / z; in an orthographic view, without the division.
    vec2s focal, center;
    float near, far;
    bool is_distorted;
    float distortion[DISTORTION_TERMS]; // in OpenCV's order
} View;

// Sets the uniforms of shaders/common/view.glsl in the current program.
void view_set_uniforms(const View *view);

// The pixel of a point in x and y, before any distortion, and its view depth in z.
vec3s view_project(const View *view, vec3s point);
