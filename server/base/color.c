#include "base/color.h"

#include <math.h>

float srgb_to_linear(float encoded)
{
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

float linear_to_srgb(float light)
{
    return light <= 0.0031308f ? light * 12.92f : 1.055f * powf(light, 1 / 2.4f) - 0.055f;
}

vec4s color_linear(Color color)
{
    return (vec4s){{srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b), color.a}};
}

vec4s color_premultiplied(Color color)
{
    vec4s light = color_linear(color);
    return (vec4s){{light.x * color.a, light.y * color.a, light.z * color.a, color.a}};
}

float luminance(vec3s light)
{
    return 0.2126f * light.x + 0.7152f * light.y + 0.0722f * light.z;
}
