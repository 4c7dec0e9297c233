#include "effects/lib/random.glsl"

uniform float fx_frequency;
uniform float fx_tick;

vec4 fx_apply(vec4 color, Pixel pixel)
{
    vec2 place = floor(gl_FragCoord.xy) * fx_frequency, share = fract(place);
    uint pattern = uint(fx_seed) * 0x9e3779b9u + uint(int(fx_tick));
    // Mixing cells lowers the contrast between them, which would show as a grid.
    vec2 kept = 1.0 - 2.0 * share * (1.0 - share);
    float noise = (2.0 * random_between(uvec3(ivec2(place), pattern), share) - 1.0) * inversesqrt(kept.x * kept.y);
    vec3 root = max(sqrt(max(unpremultiply(color).rgb, 0.0)) + noise * fx_intensity, 0.0);
    return premultiply(vec4(root * root, color.a));
}
