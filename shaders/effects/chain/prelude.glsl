// What every effect's file may use.
#include "common/color.glsl"
#include "common/pixel.glsl"
#include "common/view.glsl"

// The sRGB curve goes on as a straight line above white, so that bright light survives the way there and back.
const float SRGB_SLOPE_AT_WHITE = 0.4396;

// From linear to sRGB-encoded, and back. Both are premultiplied.
vec4 to_encoded(vec4 color)
{
    vec3 light = max(unpremultiply(color).rgb, 0.0), within = min(light, 1.0);
    return premultiply(vec4(linear_to_srgb(within) + (light - within) * SRGB_SLOPE_AT_WHITE, color.a));
}

vec4 from_encoded(vec4 color)
{
    vec3 encoded = max(unpremultiply(color).rgb, 0.0), within = min(encoded, 1.0);
    return premultiply(vec4(srgb_to_linear(within) + (encoded - within) / SRGB_SLOPE_AT_WHITE, color.a));
}

float brightest(vec3 light)
{
    return max(light.r, max(light.g, light.b));
}

// Straight alpha can show light only as far as it covers, so added light brings the cover that it needs.
vec4 cover_light(vec4 color)
{
    return vec4(color.rgb, max(color.a, min(brightest(color.rgb), 1.0)));
}

// Light that an effect adds. Where the frame is opaque, this is a plain sum.
vec4 add_light(vec4 color, vec3 light)
{
    return vec4(color.rgb + light, min(color.a + brightest(light), 1.0));
}
