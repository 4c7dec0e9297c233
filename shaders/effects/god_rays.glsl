#include "effects/lib/picture.glsl"

uniform sampler2D fx_source, fx_seen, fx_depth, fx_rays;
uniform vec4 fx_rays_map;
uniform vec2 fx_spread;
uniform vec2 fx_light; // in uv
uniform float fx_light_depth;
uniform float fx_shrink; // of the distance to the light, from one tap to the next

const int fx_streak_taps = 6; // STREAK_TAPS in god_rays.c, which works out fx_shrink for as many

vec3 fx_shine_at(vec2 uv)
{
    vec3 light = min(textureLod(fx_source, uv, 0.0).rgb, MOST_LIGHT);
#if fx_has_object
    return 4.0 * light * textureLod(fx_seen, uv, 0.0).r;
#else
    float open = smoothstep(0.5, 1.0, brightest(light));
#if fx_has_depth
    float depth = textureLod(fx_depth, uv, 0.0).r;
    open = depth == 0.0 ? 1.0 : max(open, smoothstep(0.9, 1.2, depth / fx_light_depth));
#endif
    vec2 offset = (uv - fx_light) * u_resolution / fx_size;
    return vec3(open * exp(-dot(offset, offset)));
#endif
}

vec4 fx_shine(vec2 uv)
{
    vec2 across = vec2(fx_spread.x, -fx_spread.y);
    vec3 sum = fx_shine_at(uv - fx_spread) + fx_shine_at(uv + fx_spread) + fx_shine_at(uv - across) + fx_shine_at(uv + across);
    return vec4(min(0.25 * sum, MOST_LIGHT), 0.0);
}

// The mean along the way to the light. Taps close up as they near it, and weigh less in step.
vec4 fx_streak(vec2 uv)
{
    vec3 sum = vec3(0.0);
    float total = 0.0, share = 1.0;
    for (int i = 0; i < fx_streak_taps; i++) {
        sum += tap(fx_rays, fx_rays_map, mix(fx_light, uv, share)).rgb * share;
        total += share;
        share *= fx_shrink;
    }
    return vec4(sum / total, 0.0);
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    float strength = fx_intensity * (1.0 - smoothstep(0.0, fx_reach, length((pixel.uv - fx_light) * u_resolution)));
    return add_light(color, tap(fx_rays, fx_rays_map, pixel.uv).rgb * fx_color.rgb * (fx_color.a * strength));
}
