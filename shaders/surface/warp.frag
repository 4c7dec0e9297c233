// Bends a pinhole picture as the lens does, by a grid of where its pixels come from.
#include "common/texels.glsl"

uniform sampler2D u_corners, u_picture, u_subtracted;
uniform float u_cell;

out vec4 o_value;

void main()
{
    vec2 place = gl_FragCoord.xy / u_cell, across = fract(place);
    ivec2 cell = ivec2(place);
    vec3 top = mix(texel_at(u_corners, cell).xyz, texel_at(u_corners, cell + ivec2(1, 0)).xyz, across.x);
    vec3 bottom = mix(texel_at(u_corners, cell + ivec2(0, 1)).xyz, texel_at(u_corners, cell + 1).xyz, across.x);
    vec3 source = mix(top, bottom, across.y);
    bool has_ray = source.z > 0.9999;
#ifdef SUBTRACT
    o_value = has_ray ? textureLod(u_picture, source.xy, 0.0) - textureLod(u_subtracted, source.xy, 0.0) : vec4(1.0);
#else
    o_value = has_ray ? textureLod(u_picture, source.xy, 0.0) : vec4(0.0);
#endif
}
