#include "effects/lib/picture.glsl"

uniform sampler2D fx_blurred;
uniform vec4 fx_blurred_map;

vec4 fx_apply(vec4 color, Pixel pixel)
{
    // At this pixel's alpha, so that a silhouette against nothing is no detail.
    vec3 around = unpremultiply(tap(fx_blurred, fx_blurred_map, pixel.uv)).rgb * color.a;
    return vec4(clamp(color.rgb + fx_amount * (color.rgb - around), 0.5 * color.rgb, vec3(MOST_LIGHT)), color.a);
}
