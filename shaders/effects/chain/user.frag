// A user's program. It includes none of blitd's own GLSL, whose names a user may well want, and all that
// comes after the user's code has reserved names, which their macros cannot touch.
uniform sampler2D blitd_frame, blitd_depth;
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

vec3 world_position(vec2 uv)
{
    return blitd_ray_start * vec3(uv, 1.0) + blitd_ray_step * vec3(uv, 1.0) * scene_depth(uv);
}

vec4 blitd_color()
{
    return texelFetch(blitd_frame, ivec2(gl_FragCoord.xy), 0);
}

vec2 blitd_pixel()
{
    return gl_FragCoord.xy;
}

#include <generated>
#include <verbatim>
void main()
{
    BLITD_RUN;
}
