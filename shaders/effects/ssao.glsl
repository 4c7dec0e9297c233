#include "effects/lib/depth_aware.glsl"

uniform sampler2D fx_depth, fx_normals, fx_coarse;
uniform vec4 fx_coarse_map;
uniform vec2 fx_depth_scale;
uniform float fx_reach;       // the radius in pixels, at view depth 1
uniform float fx_perspective; // 1, or 0 if size does not fall with depth

// How far above the surface's horizon a neighbour stands, fading out at the radius.
float fx_blocked_by(ivec2 pixel, vec3 place, vec3 normal)
{
    pixel = clamp(pixel, ivec2(0), ivec2(u_resolution) - 1);
    float depth = texelFetch(fx_depth, pixel, 0).r;
    vec3 way = (position_at_depth(uv_of(pixel), depth) - place) / fx_radius;
    float squared = dot(way, way);
    float rise = dot(way, normal) * inversesqrt(squared + 1e-3);
    return depth == 0.0 ? 0.0 : max(rise - 0.12, 0.0) * clamp(1.5 - 0.75 * squared, 0.0, 1.0);
}

vec4 fx_occlusion(vec2 uv)
{
    const mat2 golden_turn = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
    ivec2 pixel = pixel_of(uv);
    float depth = texelFetch(fx_depth, pixel, 0).r;
    vec3 place = position_at_depth(uv_of(pixel), depth);
    vec3 normal = texelFetch(fx_normals, pixel, 0).xyz * 2.0 - 1.0;
    float reach = min(fx_reach / mix(1.0, max(depth, 1e-9), fx_perspective), 0.4 * u_resolution.y);

    float offset = interleaved_offset(), blocked = 0.0;
    vec2 direction = vec2(cos(6.2831853 * offset), sin(6.2831853 * offset));
    for (int i = 0; i < fx_samples; i++) {
        float share = (float(i) + fract(offset * 7.0)) / float(fx_samples);
        blocked += fx_blocked_by(pixel + ivec2(round(direction * (1.0 + share * reach))), place, normal);
        direction = golden_turn * direction;
    }
    return vec4(depth == 0.0 ? 0.0 : blocked / float(fx_samples), 0.0, 0.0, depth_key(depth, fx_depth_scale));
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    float blocked = enlarge_by_depth(fx_coarse, fx_coarse_map, pixel.uv, depth_key(pixel.depth, fx_depth_scale)).r;
    float shade = pixel.background ? 0.0 : (1.0 - exp2(-6.0 * fx_intensity * blocked)) * fx_color.a;
    return vec4(color.rgb * mix(vec3(1.0), fx_color.rgb, shade), color.a);
}
