// Distances to the outlines of the visible, the explored, and those two in the previous state.
uniform sampler2D fx_grid;
uniform vec2 fx_cells;      // the grid's size
uniform vec2 fx_corner;     // the world x and z of its first cell's corner
uniform vec2 fx_scale;      // from the world to its uv
uniform vec2 fx_decode;     // a texel's zero, and the cells in one unit of it
uniform float fx_edge_cells; // softness

vec4 fx_apply(vec4 color, Pixel pixel)
{
#if fx_flat
    vec2 uv = pixel.uv;
#else
    vec2 uv = (pixel.position.xz - fx_corner) * fx_scale;
#endif
    vec2 cell = uv * fx_cells;
    // A hard edge is one pixel wide. The cap keeps a jump in depth from blurring it.
    float pixel_cells = clamp(max(length(dFdx(cell)), length(dFdy(cell))), 1e-3, 1.0);
    vec4 inside = (textureLod(fx_grid, uv, 0.0) - fx_decode.x) * fx_decode.y;
    vec4 states = smoothstep(0.0, max(fx_edge_cells, pixel_cells), inside);
    vec2 sight = mix(states.zw, states.xy, fx_transition);
#if !fx_flat
    // The border fades outward, so that ground which ends exactly on it has no dark rim.
    vec2 beyond = max(-cell, cell - fx_cells);
    sight *= 1.0 - smoothstep(0.0, pixel_cells, max(beyond.x, beyond.y));
    sight.x = pixel.background ? 1.0 : sight.x;
#endif
    vec4 cover = mix(fx_unexplored_color, fx_explored_color, sight.y);
    return vec4(mix(color.rgb, cover.rgb * color.a, (1.0 - sight.x) * cover.a), color.a);
}
