// One direction of a Gaussian blur. `stride` is one texel in the picture's uv. Of `kernel`, x is the weight of
// the next texel, and that of the nth is x ^ (n * n); y is the number of texels on each side. Unless x is 0, the picture
// is on the grid that is being drawn.
//
// Each tap is unfiltered: llvmpipe takes longer over one bilinear tap than over the two texels that it mixes.
#include "common/quad.glsl"

#ifdef QUADS_SHARE_TAPS
// Each of two partners taps its own side, for them both.
vec4 gaussian_along(sampler2D picture, vec2 center, vec2 stride, vec2 kernel)
{
    vec2 toward = toward_partners();
    vec4 own = vec4(0.0), for_partner = vec4(0.0);
    float total = -1.0, weight = 1.0, ratio = kernel.x, away = 0.0, reach = max(kernel.y, 1.0);
    do {
        vec4 texel = textureLod(picture, center - away * (stride * toward), 0.0);
        own += weight * texel;
        total += 2.0 * weight;
        weight *= away < reach ? ratio : 0.0;
        ratio *= kernel.x * kernel.x;
        for_partner += weight * texel;
    } while (++away <= reach);
    vec2 along = sign(stride) * toward;
    return (own + (for_partner + dFdx(for_partner) * along.x + dFdy(for_partner) * along.y)) / total;
}
#else
vec4 gaussian_along(sampler2D picture, vec2 center, vec2 stride, vec2 kernel)
{
    vec4 sum = textureLod(picture, center, 0.0);
    float total = 1.0, weight = 1.0, ratio = kernel.x, away = 1.0;
    do {
        weight *= ratio;
        ratio *= kernel.x * kernel.x;
        sum += weight * (textureLod(picture, center - away * stride, 0.0) + textureLod(picture, center + away * stride, 0.0));
        total += 2.0 * weight;
    } while (++away <= kernel.y);
    return sum / total;
}
#endif
