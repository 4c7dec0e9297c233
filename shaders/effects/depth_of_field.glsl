#include "effects/lib/picture.glsl"

uniform sampler2D fx_source, fx_depth, fx_nearest, fx_normals, fx_packed, fx_widest, fx_blurred, fx_spill;
uniform vec4 fx_widest_map, fx_blurred_map, fx_spill_map;
uniform float fx_texel; // of the coarse grid, in pixels
uniform vec2 fx_spread;
uniform vec2 fx_zone;
uniform float fx_flat_span; // an orthographic view's height, which stands in for depth; else 0

const int fx_taps = 56;

// A texel of fx_packed holds a colour and a disc, so that each of the many taps is one read. The whole part of
// its fourth number is the disc, in these steps, and the fraction is half of the alpha.
const float fx_disc_steps = 1023.0;

// The radius of a point's disc, as a share of the largest: negative before the focus.
float fx_disc(float depth)
{
    float share = (depth - clamp(depth, fx_zone.x, fx_zone.y)) / (fx_flat_span > 0.0 ? fx_flat_span : depth);
    return depth == 0.0 ? 1.0 : clamp(share, -1.0, 1.0);
}

vec4 fx_with_rims(vec2 uv)
{
    float behind = textureLod(fx_depth, uv, 0.0).r, nearest = textureLod(fx_nearest, uv, 0.0).r;
    float facing = abs(dot(textureLod(fx_normals, uv, 0.0).xyz * 2.0 - 1.0, normalize(ray_step(uv))));
    bool is_glass = nearest != 0.0 && (behind == 0.0 || nearest < behind);
    return vec4(is_glass && facing < 0.35 ? nearest : behind);
}

// In pixels.
float fx_disc_of(vec4 point)
{
    return floor(point.a) * (fx_radius / fx_disc_steps);
}

// The disc is that of the nearest surface in and around the texel, so that no sharp colour spreads with the
// background's.
vec4 fx_points(vec2 uv)
{
    vec4 color = min(mean_of_four(fx_source, uv, fx_spread), MOST_LIGHT);
    vec2 reach = 0.5 * (fx_texel + 1.0) / u_resolution;
    float disc = fx_disc(textureLod(fx_depth, uv, 0.0).r);
    for (int i = 0; i < 4; i++)
        disc = min(disc, fx_disc(textureLod(fx_depth, uv + reach * (2.0 * vec2(i & 1, i >> 1) - 1.0), 0.0).r));
    return vec4(color.rgb, round(disc * fx_disc_steps) + 0.5 * clamp(color.a, 0.0, 1.0));
}

vec4 fx_foreground(vec2 uv)
{
    return vec4(max(-fx_disc_of(fetch(fx_packed)), 0.0));
}

// Gathers, on a spiral that is densest in the middle, the neighbours whose discs reach this texel. One that
// does not counts as the mean so far, so a blurred foreground thins out over what lies behind it. Lengths are
// in texels.
vec4 fx_gather(vec2 uv)
{
    const mat2 golden_turn = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
    vec2 texel = 1.0 / vec2(textureSize(fx_packed, 0)), center = gl_FragCoord.xy * texel;
    vec4 mean = textureLod(fx_packed, center, 0.0);
    float own = floor(mean.a), most_behind = 1.5 * abs(own), total = 0.5 / float(fx_taps);
    float radius = fx_radius / fx_texel, step_size = radius / fx_disc_steps;
    mean.a -= own;
    vec2 direction = vec2(1.0, 0.0);
    // No disc reaches further than this, with a little for the half floats.
    float furthest = max(most_behind * step_size, 1.002 * tap(fx_widest, fx_widest_map, uv).r / fx_texel) + 0.5;
    float i = 1.0, away;
    do {
        float weight = sqrt(i * (1.0 / float(fx_taps)));
        away = weight * sqrt(weight);
        vec4 point = textureLod(fx_packed, center + (direction * away) * (radius * texel), 0.0);
        float disc = floor(point.a), reach = disc > own ? min(abs(disc), most_behind) : abs(disc);
        point.a -= disc;
        total += weight;
        mean = mix(mean, point, clamp(reach * step_size - away * radius + 0.5, 0.0, 1.0) * (weight / total));
        direction = golden_turn * direction;
    } while (++i <= float(fx_taps) && away * radius < furthest);
    return vec4(mean.rgb, 2.0 * mean.a);
}

// Closes the gaps between the spiral's taps, which grow with the disc.
vec4 fx_fill(vec2 uv)
{
    float gap = min(0.12 * abs(fx_disc_of(fetch(fx_packed))) / fx_texel, 0.75);
    vec2 size = vec2(textureSize(fx_blurred, 0));
    return mean_of_four(fx_blurred, gl_FragCoord.xy / size, gap / size);
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    float disc = fx_radius * abs(fx_disc(textureLod(fx_depth, pixel.uv, 0.0).r));
    disc = max(disc, 6.0 * tap(fx_spill, fx_spill_map, pixel.uv).r);
    return mix(color, tap(fx_blurred, fx_blurred_map, pixel.uv), smoothstep(0.4, 0.6 + 0.7 * fx_texel, disc));
}
