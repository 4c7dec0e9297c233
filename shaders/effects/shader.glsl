// What goes before and after a user's program, which is effects/chain/user.frag.
#include "effects/lib/picture.glsl"

uniform sampler2D fx_picture;

vec4 fx_flipped()
{
    return texelFetch(fx_picture, ivec2(gl_FragCoord.x, float(textureSize(fx_picture, 0).y) - gl_FragCoord.y), 0);
}

vec4 fx_frame_channel(vec2 uv)
{
    return encode_output(fx_flipped());
}

vec4 fx_image_channel(vec2 uv)
{
    return fx_flipped();
}

// One pixel that is not a number would spread through any blur that follows.
vec4 fx_tamed(vec4 color)
{
    return clamp(mix(color, vec4(0.0), isnan(color)), vec4(0.0), vec4(vec3(MOST_LIGHT), 1.0));
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
#if fx_is_shadertoy
    vec4 result = min(fx_tamed(fx_flipped()), 1.0);
#if fx_is_opaque
    result.a = 1.0; // Shadertoy ignores alpha, so its shaders leave anything there
#endif
    return premultiply(vec4(srgb_to_linear(result.rgb), result.a));
#else
    return fx_tamed(fetch(fx_picture));
#endif
}
