// A user's program: what it may call, then its own text, and then the call of that.
#include <generated>

uniform sampler2D blitd_frame, blitd_depth, blitd_normals;
uniform vec2 blitd_size;
uniform mat3 blitd_ray_start, blitd_ray_step;
uniform float blitd_far;

out vec4 blitd_result;

vec4 scene_color(vec2 uv)
{
    return textureLod(blitd_frame, uv, 0.0);
}

float scene_depth(vec2 uv)
{
    float depth = textureLod(blitd_depth, uv, 0.0).r;
    return depth == 0.0 ? blitd_far : depth;
}

vec3 scene_normal(vec2 uv)
{
    ivec2 size = textureSize(blitd_normals, 0);
    vec4 texel = texelFetch(blitd_normals, clamp(ivec2(uv * vec2(size)), ivec2(0), size - 1), 0);
    return texel.a == 0.0 ? vec3(0.0) : normalize(texel.xyz * 2.0 - 1.0);
}

vec3 world_position(vec2 uv)
{
    return blitd_ray_start * vec3(uv, 1.0) + blitd_ray_step * vec3(uv, 1.0) * scene_depth(uv);
}

#include <verbatim>

void main()
{
    blitd_start();
#if SHADERTOY
    iFrame = int(iTime * 60.0 + 0.5);
    iDate = vec4(2000.0, 0.0, 1.0, iTime);
    vec4 result = vec4(0.0, 0.0, 0.0, 1.0); // for a source that declares it `inout`
    user_mainImage(result, gl_FragCoord.xy);
#else
    vec2 uv = gl_FragCoord.xy / blitd_size;
#if IS_LAST
    vec4 result = user_effect(texelFetch(blitd_frame, ivec2(gl_FragCoord.xy), 0), uv);
#else
    vec4 result = user_effect(scene_color(uv), uv);
#endif
#endif
#if IS_LAST
    result.a = result.a > 0.0 ? result.a : 0.0; // a negative one marks a discarded pixel
#endif
    blitd_result = result;
}
