// Exposure and tone mapping, which act on lit surfaces and the environment as they are drawn.
#ifdef TONE_CURVE
#include "common/tone_mapping.glsl"

uniform float u_exposure_gain;

vec3 to_display(vec3 light)
{
    // The upper bound keeps sums of samples inside a half float.
    return TONE_CURVE(clamp(light * u_exposure_gain, 0.0, 16384.0));
}
#endif
