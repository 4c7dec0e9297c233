// The mean of a tile's samples for this pixel of the whole picture.
#include "common/color.glsl"
#include "surface/packed.glsl"

#ifdef SAMPLES
uniform ivec2 u_corner;

// Of the SCALE x SCALE that make this pixel.
ivec2 tile_texel(vec2 center, int index)
{
    return (ivec2(center) - u_corner) * SCALE + ivec2(index % SCALE, index / SCALE);
}
#endif

#if defined(SAMPLES) && !defined(PACKED)
#if SAMPLES > 1
uniform sampler2DMS u_tile;
#else
uniform sampler2D u_tile;
#endif

vec4 resolve()
{
    vec2 center = gl_FragCoord.xy;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SCALE * SCALE * SAMPLES; i++)
        sum += texelFetch(u_tile, tile_texel(center, i % (SCALE * SCALE)), i / (SCALE * SCALE));
    return sum / float(SCALE * SCALE * SAMPLES);
}
#endif
