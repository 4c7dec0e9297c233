// Colours as users write them, and their way to linear light.
#pragma once

#include "base/vectors.h"

// sRGB-encoded, with straight alpha, each in 0..1.
typedef struct {
    float r, g, b, a;
} Color;

float srgb_to_linear(float encoded);
float linear_to_srgb(float light);

vec4s color_linear(Color color);        // alpha stays straight
vec4s color_premultiplied(Color color); // linear, times alpha
float luminance(vec3s light);
