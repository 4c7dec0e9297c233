// Reading pictures that have another grid than the frame's.
#include "common/texels.glsl"

// From the frame's uv to a picture's own.
vec2 mapped(vec4 map, vec2 uv)
{
    return uv * map.xy + map.zw;
}

vec4 tap(sampler2D picture, vec4 map, vec2 uv)
{
    return textureLod(picture, mapped(map, uv), 0.0);
}

// The texel under the pixel being drawn, of a picture on the same grid. It must come from pass_read_texels().
vec4 fetch(sampler2D picture)
{
    return texel_at(picture, ivec2(gl_FragCoord.xy));
}

// Of four bilinear taps, on the diagonals.
vec4 mean_of_four(sampler2D picture, vec2 uv, vec2 spread)
{
    vec2 across = vec2(spread.x, -spread.y);
    return 0.25 * (textureLod(picture, uv - spread, 0.0) + textureLod(picture, uv + spread, 0.0) +
                   textureLod(picture, uv - across, 0.0) + textureLod(picture, uv + across, 0.0));
}
