// What goes before and after a user's program, which is effects/chain/user.frag.
#include "effects/lib/picture.glsl"

uniform sampler2D fx_picture;

vec4 fx_flip(vec2 uv)
{
    return texelFetch(fx_picture, ivec2(gl_FragCoord.x, float(textureSize(fx_picture, 0).y) - gl_FragCoord.y), 0);
}

vec4 fx_frame(vec2 uv)
{
    return textureLod(fx_picture, uv, 0.0);
}

// The frame as Shadertoy has it: sRGB-encoded, with straight alpha and the bottom row first.
vec4 fx_frame_channel(vec2 uv)
{
    ivec2 size = textureSize(fx_picture, 0);
    return encode_output(texel_at(fx_picture, ivec2(vec2(uv.x, 1.0 - uv.y) * vec2(size))));
}

vec4 fx_discarded(vec2 uv)
{
    return vec4(-1.0);
}

// One pixel that is not a number would spread through any blur that follows.
vec4 fx_tamed(vec4 color)
{
    return clamp(mix(color, vec4(0.0), isnan(color)), vec4(0.0), vec4(vec3(MOST_LIGHT), 1.0));
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
#if fx_is_shadertoy
    vec4 drawn = fx_flip(pixel.uv), result = min(fx_tamed(drawn), 1.0);
#if fx_is_opaque
    result.a = 1.0; // Shadertoy ignores alpha, so its shaders leave anything there
#endif
    result = premultiply(vec4(srgb_to_linear(result.rgb), result.a));
#else
    vec4 drawn = fetch(fx_picture), result = fx_tamed(drawn);
#endif
    return drawn.a < 0.0 ? color : result;
}
