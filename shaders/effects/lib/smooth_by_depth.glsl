// One direction of the blur that evens out interleaved offsets. Five taps with half-weight ends take each
// of the four offsets along a line equally.
#include "effects/lib/depth_aware.glsl"

uniform sampler2D fx_coarse;
uniform vec2 fx_direction;

vec4 fx_smoothed(vec2 uv)
{
    vec4 center = fetch(fx_coarse), sum = vec4(0.0);
    for (int i = -2; i <= 2; i++) {
        vec4 texel = fetch_clamped(fx_coarse, ivec2(gl_FragCoord.xy) + i * ivec2(fx_direction));
        sum += vec4(texel.rgb, 1.0) * (depth_likeness(center.a, texel.a) * (abs(i) == 2 ? 0.5 : 1.0));
    }
    return vec4(sum.rgb / sum.a, center.a);
}
