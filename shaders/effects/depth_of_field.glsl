#include "effects/lib/picture.glsl"

uniform sampler2D fx_source, fx_depth, fx_colors, fx_discs, fx_blurred, fx_spill;
uniform vec4 fx_blurred_map, fx_spill_map;
uniform float fx_texel; // of the coarse grid, in pixels
uniform vec2 fx_spread;
uniform vec2 fx_zone;
uniform float fx_flat_span; // an orthographic view's height, which stands in for depth; else 0

const int fx_taps = 56;

// The radius of a point's disc in pixels: negative before the focus.
float fx_disc(float depth)
{
    float share = (depth - clamp(depth, fx_zone.x, fx_zone.y)) / (fx_flat_span > 0.0 ? fx_flat_span : depth);
    return fx_radius * (depth == 0.0 ? 1.0 : clamp(share, -1.0, 1.0));
}

vec4 fx_shrink(vec2 uv)
{
    return min(mean_of_four(fx_source, uv, fx_spread), MOST_LIGHT);
}

// r: the disc of the nearest surface in and around the texel, so that no sharp colour spreads with the
// background's. g: its size if it is before the focus.
vec4 fx_measure(vec2 uv)
{
    vec2 reach = 0.5 * (fx_texel + 1.0) / u_resolution;
    float disc = fx_disc(textureLod(fx_depth, uv, 0.0).r);
    for (int i = 0; i < 4; i++)
        disc = min(disc, fx_disc(textureLod(fx_depth, uv + reach * (2.0 * vec2(i & 1, i >> 1) - 1.0), 0.0).r));
    return vec4(disc, max(-disc, 0.0), 0.0, 0.0);
}

// Gathers, on a spiral that is densest in the middle, the neighbours whose discs reach this texel. One that
// does not counts as the mean so far, so a blurred foreground thins out over what lies behind it.
vec4 fx_gather(vec2 uv)
{
    const mat2 golden_turn = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
    float own_disc = fetch(fx_discs).r, total = 0.5 / float(fx_taps);
    vec4 mean = fetch(fx_colors);
    vec2 direction = vec2(1.0, 0.0);
    for (int i = 1; i <= fx_taps; i++) {
        float share = float(i) / float(fx_taps), weight = sqrt(share);
        float away = fx_radius * weight * sqrt(weight);
        ivec2 texel = ivec2(floor(gl_FragCoord.xy + direction * (away / fx_texel)));
        float disc = fetch_clamped(fx_discs, texel).r;
        float reach = disc > own_disc ? min(abs(disc), 1.5 * abs(own_disc)) : abs(disc);
        total += weight;
        mean = mix(mean, fetch_clamped(fx_colors, texel), clamp((reach - away) / fx_texel + 0.5, 0.0, 1.0) * weight / total);
        direction = golden_turn * direction;
    }
    return mean;
}

// Closes the gaps between the spiral's taps, which grow with the disc.
vec4 fx_fill(vec2 uv)
{
    float gap = min(0.12 * abs(fetch(fx_discs).r) / fx_texel, 0.75);
    vec2 size = vec2(textureSize(fx_blurred, 0));
    return mean_of_four(fx_blurred, gl_FragCoord.xy / size, gap / size);
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    float disc = abs(fx_disc(pixel.background ? 0.0 : pixel.depth));
    disc = max(disc, 6.0 * tap(fx_spill, fx_spill_map, pixel.uv).g);
    return mix(color, tap(fx_blurred, fx_blurred_map, pixel.uv), smoothstep(0.4, 0.6 + 0.7 * fx_texel, disc));
}
