#include "effects/lib/picture.glsl"

uniform vec4 fx_box;  // left, top, right, bottom
uniform vec4 fx_tint; // premultiplied, with the opacity
uniform sampler2D fx_placed;
uniform vec2 fx_corner; // of fx_placed

vec4 fx_layer()
{
    vec2 cover = clamp(min(gl_FragCoord.xy + 0.5, fx_box.zw) - max(gl_FragCoord.xy - 0.5, fx_box.xy), 0.0, 1.0);
#if fx_has_image
    // The placed image has its own soft border.
    return cover.x * cover.y > 0.0 ? fx_tint * texel_at(fx_placed, ivec2(gl_FragCoord.xy - fx_corner)) : vec4(0.0);
#else
    return fx_tint * (cover.x * cover.y);
#endif
}

// The blend of two premultiplied colours where both cover, times both alphas.
vec3 fx_blended(vec4 under, vec4 over)
{
#if fx_blend_multiply
    return under.rgb * over.rgb;
#elif fx_blend_screen
    return under.rgb * over.a + over.rgb * under.a - under.rgb * over.rgb;
#elif fx_blend_overlay
    vec3 screened = under.a * over.a - 2.0 * (under.a - under.rgb) * (over.a - over.rgb);
    return mix(screened, 2.0 * under.rgb * over.rgb, lessThanEqual(2.0 * under.rgb, under.aaa));
#elif fx_blend_darken
    return min(under.rgb * over.a, over.rgb * under.a);
#elif fx_blend_lighten
    return max(under.rgb * over.a, over.rgb * under.a);
#else
    return over.rgb * under.a;
#endif
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    vec4 layer = fx_layer();
    // CSS knows nothing brighter than white, and would let less of it through.
    vec4 under = vec4(min(color.rgb, color.a), color.a);
#if fx_blend_add
    vec4 result = min(under + layer, 1.0);
#else
    vec4 result = under * (1.0 - layer.a) + layer * (1.0 - under.a) + vec4(fx_blended(under, layer), under.a * layer.a);
#endif
    return layer.a > 0.0 ? result : color;
}
