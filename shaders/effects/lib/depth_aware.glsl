// For values that are costly, and so are computed on a coarse grid, each texel with another of 16 offsets.
// A texel holds the values in rgb and its depth in a, so that smoothing and enlarging stop at silhouettes.
#include "effects/lib/picture.glsl"

// 0..1, each sixteenth once in every 4 x 4 texels.
float interleaved_offset()
{
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int diagonal = texel.x ^ texel.y;
    return (float((diagonal & 1) << 3 | (texel.y & 1) << 2 | (diagonal & 2) | (texel.y & 2) >> 1) + 0.5) / 16.0;
}

// The frame's pixel that stands for a coarse texel.
ivec2 pixel_of(vec2 uv)
{
    return clamp(ivec2(uv * u_resolution - 0.25), ivec2(0), ivec2(u_resolution) - 1);
}

vec2 uv_of(ivec2 pixel)
{
    return (vec2(pixel) + 0.5) / u_resolution;
}

// In the scene's own scale, which a half float can hold. `scale` is (1 / span, focus depth / span).
float depth_key(float depth, vec2 scale)
{
    return depth == 0.0 ? 1e4 : min(depth * scale.x - scale.y, 5e3);
}

float depth_likeness(float key, float other)
{
    float gap = (key - other) / (0.03 + 0.05 * max(key, 0.0));
    return 1.0 / (1.0 + gap * gap * gap * gap) + 1e-6;
}

vec3 enlarge_by_depth(sampler2D coarse, vec4 map, vec2 uv, float key)
{
    vec2 place = mapped(map, uv) * vec2(textureSize(coarse, 0)) - 0.5, share = fract(place);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        vec4 texel = texel_at(coarse, ivec2(floor(place)) + corner);
        vec2 nearness = abs(vec2(1 - corner) - share) + 0.01;
        sum += vec4(texel.rgb, 1.0) * (nearness.x * nearness.y * depth_likeness(key, texel.a));
    }
    return sum.rgb / sum.a;
}
