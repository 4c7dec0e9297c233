// The line follows the distance to the nearest seed, a pixel that the shape covers. How much of a seed is uncovered,
// its inset, says how far the edge lies beyond it, which antialiases the line.
//
// A texel of the passes holds four pixels of a row, which so share their taps. A seed is one number, and the nearest
// is the least. From the top, it has its distance along the row with its inset; a bit if it lies to the right, to settle
// ties; a bit for an inset of 1 or more; and its mark: its object's id, or how hidden its part of the shape is.
#include "effects/lib/picture.glsl"

uniform sampler2D fx_ids, fx_shape, fx_seen, fx_near, fx_blurred;
uniform usampler2D fx_seeds, fx_nearest, fx_drawn;
uniform vec4 fx_near_map, fx_blurred_map;
uniform float fx_reach, fx_gain, fx_spread;

// Steps in a pixel, which hold every inset exactly.
const int fx_steps = fx_by_id == 1 ? 12 : 255, fx_mark_bits = fx_by_id == 1 ? 16 : 12;
const int fx_most_mark = (1 << fx_mark_bits) - 1, fx_to_the_right = 2 << fx_mark_bits, fx_steps_at = fx_mark_bits + 2;
const int fx_pixel = fx_steps << fx_steps_at, fx_no_seed = 200 * fx_pixel;

const ivec4 fx_lanes = ivec4(0, 1, 2, 3);

// 0 for the background, and else one more than the id.
float fx_id_of(vec4 bytes)
{
    return round(bytes.r * 255.0) + 256.0 * round(bytes.g * 255.0) + bytes.a;
}

ivec4 fx_four(highp usampler2D picture, int right, int down)
{
    return ivec4(texel_at(picture, ivec2(gl_FragCoord.xy) + ivec2(right, down)));
}

// A pixel that is no seed keeps its mark too, from -1 for the background.
int fx_seed(bool is_there, float inset, float mark)
{
    int steps = int(inset * float(fx_steps) + 0.5);
    return is_there ? steps << fx_steps_at | int(steps >= fx_steps) << fx_mark_bits | int(mark) : fx_no_seed + int(mark) + 1;
}

uvec4 fx_find_seeds(vec2 uv)
{
    ivec2 first = ivec2(gl_FragCoord.xy) * ivec2(4, 1);
    ivec4 seeds;
#if fx_by_id
    // Where objects meet, the line lies outside the one with the higher id, whose cover is smoothed.
    vec3 ids[6];
    for (int x = 0; x < 6; x++)
        for (int y = 0; y < 3; y++)
            ids[x][y] = fx_id_of(texel_at(fx_ids, first + ivec2(x, y) - 1));
    for (int x = 0; x < 4; x++) {
        vec3 rows = max(ids[x], max(ids[x + 1], ids[x + 2]));
        vec3 highest = vec3(max(rows.x, max(rows.y, rows.z)));
        vec3 counts = step(highest, ids[x]) + 2.0 * step(highest, ids[x + 1]) + step(highest, ids[x + 2]);
        float cover = dot(counts, vec3(1.0, 2.0, 1.0) / 16.0);
        seeds[x] = fx_seed(cover < 1.0, (1.0 - cover) * (4.0 / 3.0), highest.x - 1.0);
    }
#else
    for (int x = 0; x < 4; x++) {
        float cover = texel_at(fx_shape, first + ivec2(x, 0)).r, hidden = 0.0;
#if fx_through_walls
        hidden = 1.0 - min(texel_at(fx_seen, first + ivec2(x, 0)).r / max(cover, 1e-3), 1.0);
#endif
        seeds[x] = fx_seed(cover > 0.0, 1.0 - cover, hidden * float(fx_most_mark));
    }
#endif
    return uvec4(mix(ivec4(fx_no_seed), seeds, lessThan(first.x + fx_lanes, ivec4(u_resolution.x))));
}

// Gives how many pixels along the row the seeds lie.
vec4 fx_split(ivec4 seeds, out vec4 inset)
{
    vec4 both = vec4(seeds >> fx_steps_at) * (1.0 / float(fx_steps));
    vec4 along = floor(both + 1e-3) - vec4(seeds >> fx_mark_bits & 1);
    inset = both - along;
    return along;
}

// The nearest seed within reach in each pixel's own row.
uvec4 fx_along_rows(vec2 uv)
{
    int column = int(gl_FragCoord.x), texels = (int(fx_reach) + 3) >> 2;
    int right = max(-texels, -column), last = min(texels, textureSize(fx_seeds, 0).x - 1 - column);
    ivec4 nearest = ivec4(fx_no_seed);
    do {
        ivec4 seeds = fx_four(fx_seeds, right, 0);
        for (int x = 0; x < 4; x++) {
            ivec4 offset = 4 * right * fx_pixel + (x - fx_lanes) * fx_pixel;
            nearest = min(nearest, seeds[x] + max(-offset, offset + min(offset, fx_to_the_right)));
        }
    } while (++right <= last);
    vec4 inset;
    return uvec4(mix(nearest, ivec4(fx_no_seed), greaterThan(fx_split(nearest, inset), vec4(fx_reach))));
}

// Whether any seed is within reach of a column of rows, twice as tall as the reach.
vec4 fx_find_near(vec2 uv)
{
    int reach = int(fx_reach), y = (2 * int(gl_FragCoord.y) - 1) * reach, end = y + 4 * reach;
    ivec4 nearest = ivec4(fx_no_seed);
    do
        nearest = min(nearest, ivec4(texel_at(fx_nearest, ivec2(gl_FragCoord.x, y))));
    while (++y < end);
    return vec4(any(lessThan(nearest, ivec4(fx_no_seed))));
}

// For each pixel, from the top: 12 bits of its depth in a line that is at least a pixel wide, from 0 to 2; with ids,
// the eighths of it that the shape covers; and the nearest seed's mark.
uvec4 fx_draw_line(vec2 uv)
{
    ivec4 nearest = fx_four(fx_nearest, 0, 0);
    vec4 inset, away = fx_split(nearest, inset);
    away += inset;
    float reach = tap(fx_near, fx_near_map, uv).r * fx_reach, y = 1.0, side = -1.0;
    do {
        ivec4 seeds = fx_four(fx_nearest, 0, int(side * y));
        vec4 along = fx_split(seeds, inset), found = sqrt(along * along + y * y) + inset;
        nearest = mix(nearest, seeds, lessThan(found + side * 1e-4, away)); // the higher wins a tie
        away = min(away, found);
        y += max(side, 0.0);
        side = -side;
    } while (y <= reach && any(greaterThanEqual(away, vec4(y))));
    ivec4 mark = nearest & fx_most_mark, eighths = ivec4(0);
#if fx_by_id
    ivec4 own = fx_four(fx_seeds, 0, 0);
    ivec4 of_object = ivec4(equal(own - fx_no_seed - 1, mark)) * ivec4(lessThan(nearest, ivec4(fx_no_seed))) * 8;
    eighths = mix(of_object, clamp(fx_steps - (own >> fx_steps_at), 0, 8), lessThan(own, ivec4(fx_no_seed)));
#endif
    return uvec4(ivec4(clamp(max(fx_width, 1.0) + 1.0 - away, 0.0, 2.0) * 2047.0 + 0.5)) << 20 | uvec4(eighths << 16 | mark);
}

// A pixel of fx_draw_line().
struct fx_Line {
    float cover, glowing; // of the line, and of one that is at least a pixel wide
    float inside, mark;
};

fx_Line fx_line_at(uvec4 four, ivec2 pixel)
{
    uvec2 two = (pixel.x & 2) == 0 ? four.xy : four.zw;
    int bits = int((pixel.x & 1) == 0 ? two.x : two.y);
    float depth = float(bits >> 20 & 0xfff) * (1.0 / 2047.0);
#if fx_by_id
    float inside = float(bits >> 16 & 15) * 0.125, mark = float(bits & 0xffff) + 1.0;
#else
    float inside = texel_at(fx_shape, pixel).r, mark = float(bits & 0xffff) * (1.0 / float(fx_most_mark));
#endif
    vec2 covers = max(min(depth + vec2(min(fx_width, 1.0) - 1.0, 0.0), 1.0) - inside, 0.0);
    return fx_Line(covers.x, covers.y, inside, mark);
}

// What is blurred into the glow: the line, and that times its mark. A texel may be the mean of four pixels.
vec4 fx_glowing(vec2 uv)
{
    ivec2 last = ivec2(u_resolution) - 1;
    ivec2 from = clamp(ivec2(uv * u_resolution - fx_spread), ivec2(0), last), to = clamp(ivec2(uv * u_resolution + fx_spread), ivec2(0), last);
    vec2 sum = vec2(0.0);
    for (int row = 0; row < 2; row++) {
        int y = row == 0 ? from.y : to.y;
        uvec4 four = texel_at(fx_drawn, ivec2(from.x >> 2, y));
        fx_Line left = fx_line_at(four, ivec2(from.x, y)), right = fx_line_at(four, ivec2(to.x, y));
        sum += left.glowing * vec2(1.0, left.mark) + right.glowing * vec2(1.0, right.mark);
    }
    return vec4(0.25 * sum, 0.0, 0.0);
}

vec4 fx_paint(float mark)
{
#if fx_through_walls
    return mix(fx_color, fx_hidden_color, mark);
#else
    return fx_color;
#endif
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    ivec2 place = ivec2(gl_FragCoord.xy);
    fx_Line drawn = fx_line_at(texel_at(fx_drawn, ivec2(place.x >> 2, place.y)), place);
#if fx_has_glow
    vec2 blurred = tap(fx_blurred, fx_blurred_map, pixel.uv).rg;
    float mark = blurred.g / max(blurred.r, 1e-6);
    vec4 glow = fx_paint(mark) * (min(blurred.r * fx_gain, 1.0) * (1.0 - drawn.inside));
#if fx_by_id
    glow *= smoothstep(0.1, 0.9, mark - fx_id_of(texel_at(fx_ids, place))); // like the line, only on lower ids
#endif
    color = glow + color * (1.0 - glow.a);
#endif
    // The line lies beside the shape within an edge pixel, not over it, so their covers add.
    vec4 line = fx_paint(drawn.mark) * drawn.cover;
    float beside = min(line.a, 1.0 - color.a), over = line.a - beside;
    float kept = mix(1.0 - line.a, 1.0 - over / max(color.a, 1e-6), min(4.0 * drawn.inside, 1.0));
    return line + color * kept;
}
