// The deferred triangles, with no more than their records' numbers.
#include "surface/deferred/table.glsl"

uniform sampler2D u_corners;
uniform mat4 u_clip;

flat out uint v_number;

void main()
{
    vec4 corner = table_texel(u_corners, gl_VertexID / 3, 3, gl_VertexID % 3);
    gl_Position = u_clip * vec4(corner.xyz, 1.0);
    v_number = floatBitsToUint(corner.w) & ~(1u << 30);
}
