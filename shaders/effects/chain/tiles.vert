// A square point for each tile that is marked. llvmpipe would shade the diagonal of two triangles twice.
#include "common/texels.glsl"

uniform sampler2D u_tiles;
uniform vec2 u_tile_share; // of the viewport
uniform float u_tile_pixels;

void main()
{
    int columns = textureSize(u_tiles, 0).x;
    ivec2 place = ivec2(gl_VertexID % columns, gl_VertexID / columns);
    gl_Position = vec4((vec2(place) + 0.5) * u_tile_share * 2.0 - 1.0, texel_at(u_tiles, place).r > 0.0 ? 0.0 : 2.0, 1.0);
    gl_PointSize = u_tile_pixels;
}
