// The mean of a tile's samples for this pixel of the whole picture.
#include "surface/packed.glsl"

#ifdef SAMPLES
#ifdef PACKED
uniform highp usampler2DMS u_tile;
#elif SAMPLES > 1
uniform sampler2DMS u_tile;
#else
uniform sampler2D u_tile;
#endif
uniform ivec2 u_corner;

#ifdef PACKED
vec4 sample_light(uint bits)
{
#ifdef TO_OUTPUT
    return unpack_sample(bits);
#else
    return unpack_bright_sample(bits);
#endif
}
#endif

vec4 resolve()
{
    ivec2 first = (ivec2(gl_FragCoord.xy) - u_corner) * SCALE;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SCALE * SCALE * SAMPLES; i++) {
        ivec2 texel = first + ivec2(i % SCALE, i / SCALE % SCALE);
#ifdef PACKED
        sum += sample_light(texelFetch(u_tile, texel, i / (SCALE * SCALE)).x);
#else
        sum += texelFetch(u_tile, texel, i / (SCALE * SCALE));
#endif
    }
#ifdef PACKED
    sum *= PACKED_UNIT;
#endif
    return sum / float(SCALE * SCALE * SAMPLES);
}
#endif
