// What every effect's file may use.
#include "common/color.glsl"
#include "common/pixel.glsl"
#include "common/view.glsl"

// Pictures hold half floats, which end a little above this.
const float MOST_LIGHT = 6e4;

// The sRGB curve goes on as a straight line above white, so that bright light survives the way there and back.
const float SRGB_SLOPE_AT_WHITE = 0.4396;

vec3 encode_light(vec3 light)
{
    return linear_to_srgb(clamp(light, 0.0, 1.0)) + max(light - 1.0, 0.0) * SRGB_SLOPE_AT_WHITE;
}

vec3 decode_light(vec3 encoded)
{
    return srgb_to_linear(clamp(encoded, 0.0, 1.0)) + max(encoded - 1.0, 0.0) * (1.0 / SRGB_SLOPE_AT_WHITE);
}

// The same for premultiplied colour.
vec4 to_encoded(vec4 color)
{
    return premultiply(vec4(encode_light(unpremultiply(color).rgb), color.a));
}

vec4 from_encoded(vec4 color)
{
    return premultiply(vec4(decode_light(unpremultiply(color).rgb), color.a));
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
