// A texel of the passes holds two pixels, which so share their taps: one above the other while rows
// are blurred, and side by side for the columns.
#include "effects/lib/picture.glsl"

uniform sampler2D fx_source;
uniform usampler2D fx_pairs;
uniform vec2 fx_axis;  // one texel, in the uv of fx_pairs
uniform float fx_step; // in texels

// A channel has a half float's precision. It is 16 bits from the middle of a float that was scaled until its top three
// are 0, since packHalf2x16() is slow on llvmpipe.
const float fx_scale = 1.0 / 1208925819614629174706176.0; // 2^-80

uvec2 fx_packed(vec4 scaled)
{
    uvec4 rounded = floatBitsToUint(scaled) + 0x1000u;
    return rounded.xy >> 13 | rounded.zw << 3 & 0xffff0000u;
}

vec4 fx_unpacked(uvec2 bits)
{
    return uintBitsToFloat(uvec4(bits << 13, bits >> 3) & 0x1fffe000u);
}

uvec2 fx_input_at(ivec2 pixel)
{
    vec4 color = texel_at(fx_source, pixel);
    color = fx_color_space_srgb == 1 ? to_encoded(color) : color;
    return fx_packed(abs(clamp(color, 0.0, 65504.0)) * fx_scale); // even -0 has a sign
}

uvec4 fx_pair_rows(vec2 uv)
{
    ivec2 upper = ivec2(gl_FragCoord.xy) * ivec2(1, 2);
    return uvec4(fx_input_at(upper), fx_input_at(upper + ivec2(0, 1)));
}

uvec4 fx_pair_columns(vec2 uv)
{
    ivec2 texel = ivec2(gl_FragCoord.xy), place = ivec2(2 * texel.x, texel.y >> 1);
    uvec4 left = texel_at(fx_pairs, place), right = texel_at(fx_pairs, place + ivec2(1, 0));
    return (texel.y & 1) == 0 ? uvec4(left.xy, right.xy) : uvec4(left.zw, right.zw);
}

mat2x4 fx_pair_at(vec2 place)
{
    uvec4 bits = textureLod(fx_pairs, place, 0.0);
    return mat2x4(fx_unpacked(bits.xy), fx_unpacked(bits.zw));
}

// A tap between two texels reads the nearer to the centre, and in a second round the further.
uvec4 fx_taps(vec2 uv)
{
    vec2 center = gl_FragCoord.xy / vec2(textureSize(fx_pairs, 0)), steps = vec2(1.0, 2.0) * fx_step;
    vec2 away = floor(steps), share = 1.0 - fract(steps);
    mat2x4 sum = 0.4026 * fx_pair_at(center);
    do {
        sum += (0.2442 * share.x) * (fx_pair_at(center - away.x * fx_axis) + fx_pair_at(center + away.x * fx_axis));
        sum += (0.0545 * share.y) * (fx_pair_at(center - away.y * fx_axis) + fx_pair_at(center + away.y * fx_axis));
        share = 1.0 - share;
        away += 1.0;
    } while (away.x - 1.0 < steps.x);
    return uvec4(fx_packed(sum[0]), fx_packed(sum[1]));
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    ivec2 place = ivec2(gl_FragCoord.xy);
    uvec4 bits = texel_at(fx_pairs, ivec2(place.x >> 1, place.y));
    return fx_unpacked((place.x & 1) == 0 ? bits.xy : bits.zw) / fx_scale;
}
