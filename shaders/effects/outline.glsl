// A shape's texel is (cover, ...). How much of it is uncovered says how far the edge lies beyond it, which
// antialiases the line. The passes are drawn only near edges, and hold zeros elsewhere.
#include "effects/lib/picture.glsl"

uniform sampler2D fx_ids, fx_shape, fx_seen, fx_nearest, fx_drawn, fx_blurred;
uniform vec4 fx_blurred_map;
uniform float fx_gain;

const float fx_nowhere = 1000.0;

vec4 fx_beside(sampler2D picture, vec2 uv, vec2 pixels)
{
    return textureLod(picture, uv + pixels / u_resolution, 0.0);
}

float fx_id_at(vec2 uv, vec2 pixels)
{
    vec4 bytes = fx_beside(fx_ids, uv, pixels);
    return round(bytes.r * 255.0) + 256.0 * round(bytes.g * 255.0) + round(bytes.a);
}

// Where objects meet, the line lies outside the one with the higher id. r: that one's smoothed cover, or 0
// away from borders. g: its id.
vec4 fx_borders(vec2 uv)
{
    float ids[9], highest = 0.0, cover = 0.0;
    for (int i = 0; i < 9; i++) {
        ids[i] = fx_id_at(uv, vec2(i % 3, i / 3) - 1.0);
        highest = max(highest, ids[i]);
    }
    for (int i = 0; i < 9; i++)
        cover += ids[i] == highest ? float((i % 3 == 1 ? 2 : 1) * (i / 3 == 1 ? 2 : 1)) / 16.0 : 0.0;
    // Half floats hold whole numbers up to 2048, so the ids are kept modulo that.
    return vec4(cover < 1.0 ? cover : 0.0, mod(highest, 2048.0), 0.0, 0.0);
}

float fx_inset(float cover)
{
#if fx_by_id
    return cover > 0.0 ? (1.0 - cover) * (4.0 / 3.0) : fx_nowhere;
#else
    return cover > 0.0 ? 1.0 - cover : fx_nowhere;
#endif
}

// Of the shape's nearest texel in this row: the offset to it, its inset, its object, and 1.
vec4 fx_rows(vec2 uv)
{
    vec3 nearest = vec3(0.0, fx_nowhere, 0.0);
    float reach = ceil(max(fx_width, 1.0)), x = -reach;
    do {
        vec2 texel = fx_beside(fx_shape, uv, vec2(x, 0.0)).rg;
        vec3 found = vec3(x, fx_inset(texel.r), texel.g);
        nearest = abs(found.x) + found.y < abs(nearest.x) + nearest.y ? found : nearest;
    } while (++x <= reach);
    return vec4(nearest, 1.0);
}

// r: a line at least a pixel wide, to glow. g: that times how hidden its part of the shape is, or times its object's
// id. b: the line. a: the shape itself.
vec4 fx_line(vec2 uv)
{
    vec4 nearest = vec4(0.0, 0.0, fx_nowhere, 0.0); // offset, distance, object
    float reach = ceil(max(fx_width, 1.0)), y = -reach;
    do {
        vec4 row = fx_beside(fx_nearest, uv, vec2(0.0, y));
        vec4 found = vec4(row.x, y, length(vec2(row.x, y)) + row.y, row.z);
        nearest = row.w > 0.0 && found.z < nearest.z ? found : nearest;
    } while (++y <= reach);
    vec4 own = textureLod(fx_shape, uv, 0.0);
#if fx_by_id
    bool is_nearest = mod(fx_id_at(uv, vec2(0.0)), 2048.0) == nearest.w && nearest.z < fx_nowhere;
    float inside = own.r > 0.0 ? clamp(2.0 * own.r - 0.5, 0.0, 1.0) : float(is_nearest);
#else
    float inside = own.r;
#endif
    vec2 lines = clamp(vec2(fx_width, max(fx_width, 1.0)) + 1.0 - nearest.z, 0.0, 1.0);
    lines = max(lines - inside, 0.0);
#if fx_through_walls
    float mark = 1.0 - min(fx_beside(fx_seen, uv, nearest.xy).r / max(fx_beside(fx_shape, uv, nearest.xy).r, 1e-3), 1.0);
#else
    float mark = nearest.w;
#endif
    return vec4(lines.y, lines.y * mark, lines.x, inside);
}

float fx_mark(vec4 drawn)
{
    return drawn.g / max(drawn.r, 1e-6);
}

vec4 fx_paint(vec4 drawn)
{
#if fx_through_walls
    return mix(fx_color, fx_hidden_color, fx_mark(drawn));
#else
    return fx_color;
#endif
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    vec4 drawn = textureLod(fx_drawn, pixel.uv, 0.0);
#if !fx_by_id
    drawn.a = textureLod(fx_shape, pixel.uv, 0.0).r;
#endif
#if fx_has_glow
    vec4 blurred = tap(fx_blurred, fx_blurred_map, pixel.uv);
    vec4 glow = fx_paint(blurred) * (min(blurred.r * fx_gain, 1.0) * (1.0 - drawn.a));
#if fx_by_id
    float id = mod(fx_id_at(pixel.uv, vec2(0.0)), 2048.0);
    glow *= smoothstep(0.1, 0.9, fx_mark(blurred) - id); // like the line, only on lower ids
#endif
    color = glow + color * (1.0 - glow.a);
#endif
    // The line lies beside the shape within an edge pixel, not over it, so their covers add.
    vec4 line = fx_paint(drawn) * drawn.b;
    float beside = min(line.a, 1.0 - color.a), over = line.a - beside;
    float kept = mix(1.0 - line.a, 1.0 - over / max(color.a, 1e-6), min(4.0 * drawn.a, 1.0));
    return line + color * kept;
}
