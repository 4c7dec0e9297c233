// A surface's base colour, and where it is there at all.
#include "surface/dissolve.glsl"
#include "surface/photo_cut.glsl"

uniform float u_alpha_cutoff;
uniform sampler2D u_cutout_share;

// The part of the base colour that varies over the surface.
vec4 base_pattern(Point point)
{
#ifdef BASE_COLOR_TEXEL
    return point.vertex_color * BASE_COLOR_TEXEL;
#else
    return point.vertex_color;
#endif
}

// With straight alpha, which is 1 unless the surface is blended.
vec4 base_color(Point point)
{
    vec4 color = point.item_color * base_pattern(point);
#ifndef ALPHA_BLEND
    color.a = 1.0;
#endif
    return color;
}

// How many of the pixel's four samples a cut-out covers. It goes by the texture's first level, as a ray would: in
// the mipmaps, a thin line's alpha falls below the cutoff.
int cutout_samples(Point point)
{
    float factor = point.item_color.a * point.vertex_color.a, alpha = factor;
#ifdef TEXEL_CUTOUTS
    alpha *= textureLod(u_map0, BASE_COLOR_UV, 0.0).a;
#endif
    float share = alpha < u_alpha_cutoff ? 0.0 : 1.0, rounding = 0.5;
#if defined(SMOOTH_CUTOUTS) && !defined(SQUARE_TEXELS)
    float slope = max(abs(dFdx(alpha)), abs(dFdy(alpha)));
    share = slope > 1e-5 ? clamp((alpha - u_alpha_cutoff) / slope + 0.5, 0.0, 1.0) : share;
#endif
#if defined(SMOOTH_CUTOUTS) && defined(TEXEL_CUTOUTS)
    // Where a pixel spans many texels, its share is seldom a whole number of samples, and is dithered.
    vec2 texel = BASE_COLOR_UV * vec2(textureSize(u_map0, 0)), along_x = dFdx(texel), along_y = dFdy(texel);
    float smallness = smoothstep(1.5, 4.0, max(dot(along_x, along_x), dot(along_y, along_y)));
    float mean = step(u_alpha_cutoff, factor) * texture(u_cutout_share, BASE_COLOR_UV, -0.5).r;
    share = mix(share, mean, smallness);
    rounding = mix(0.5, 0.02 + 0.96 * fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))), smallness);
#endif
    return int(4.0 * share + rounding);
}

// Call it last: after a discard, derivatives are undefined.
void cut_away(Point point, bool is_unwanted)
{
#ifdef DISSOLVE
    is_unwanted = is_unwanted || dissolve_margin(point.position) < 0.0;
#endif
    int mask = -1;
#ifdef PHOTO_CUT
    mask = (1 << samples_before_photo(point)) - 1;
    is_unwanted = is_unwanted || mask == 0;
#endif
#ifdef ALPHA_MASK
    int samples = cutout_samples(point);
    is_unwanted = is_unwanted || samples == 0;
#endif
#ifdef SMOOTH_CUTOUTS
    // Leaves behind each other must not all take the same samples.
    int bits = ((1 << samples) - 1) << (floatBitsToInt(dot(point.position, point.position)) >> 6 & 3);
    mask &= bits | bits >> 4;
#endif
#if defined(SMOOTH_CUTOUTS) || defined(SMOOTH_PHOTO_CUT)
    gl_SampleMask[0] = mask;
#endif
    if (is_unwanted)
        discard;
}
