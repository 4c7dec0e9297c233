#include "effects/lib/picture.glsl"

uniform sampler2D fx_source, fx_narrow, fx_middle, fx_wide, fx_glow;
uniform vec4 fx_middle_map, fx_wide_map, fx_glow_map;
uniform vec2 fx_spread;

vec3 fx_excess(vec2 uv)
{
    vec3 light = min(textureLod(fx_source, uv, 0.0).rgb, MOST_LIGHT);
    float level = brightest(light), excess = max(level - fx_threshold, 0.0);
    return light * (excess * excess / max((excess + fx_softness) * level, 1e-9));
}

vec4 fx_bright(vec2 uv)
{
    vec2 across = vec2(fx_spread.x, -fx_spread.y);
    vec3 sum = fx_excess(uv - fx_spread) + fx_excess(uv + fx_spread) + fx_excess(uv - across) + fx_excess(uv + across);
    return vec4(0.25 * sum, 0.0);
}

vec4 fx_sum(vec2 uv)
{
    vec3 sum = fetch(fx_narrow).rgb + tap(fx_middle, fx_middle_map, uv).rgb + tap(fx_wide, fx_wide_map, uv).rgb;
    return vec4(min(sum * fx_color.rgb * (fx_color.a * fx_intensity / 3.0), MOST_LIGHT), 0.0);
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    return add_light(color, tap(fx_glow, fx_glow_map, pixel.uv).rgb);
}
