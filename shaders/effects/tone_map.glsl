#include "common/tone_mapping.glsl"

uniform float fx_gain;

vec4 fx_apply(vec4 color, Pixel pixel)
{
    vec3 light = clamp(unpremultiply(color).rgb, 0.0, MOST_LIGHT) * fx_gain;
#if fx_mode_neutral
    light = tone_neutral(light);
#elif fx_mode_aces
    light = tone_aces(light);
#elif fx_mode_agx
    light = tone_agx(light);
#else
    light /= 1.0 + light;
#endif
    return premultiply(vec4(light, color.a));
}
