// Adds up the samples of a packed tile, which meet the background and the catchers' shadows only here.
#include "surface/background.glsl"
#include "surface/resolve.glsl"

#ifdef PACKED
uniform highp usampler2DMS u_tile;
uniform sampler2DMS u_caught; // the alpha of a catcher's shadow over each sample

// One for each sample of a texel.
struct Samples {
    uvec4 bits;
    vec4 shadow, kept; // a shadow's alpha, and the share of the light behind that it leaves
};

// Sums over samples. The light is in PACKED_UNIT.
struct Tally {
    vec3 light;
    float alpha;
    float background; // how much of its light is left
};

const Tally NO_SAMPLES = Tally(vec3(0.0), 0.0, 0.0);

Samples read_samples(ivec2 texel)
{
    Samples samples = Samples(uvec4(0u), vec4(0.0), vec4(1.0));
    for (int i = 0; i < 4; i++) {
        samples.bits[i] = texelFetch(u_tile, texel, i).x;
#ifdef CATCHERS
        samples.shadow[i] = texelFetch(u_caught, texel, i).x;
#endif
    }
#ifdef CATCHERS
    // A catcher is shaded once for the texel.
    vec4 is_shaded = vec4(greaterThan(samples.shadow, vec4(0.0)));
    float alpha = dot(samples.shadow, vec4(1.0)) / max(dot(is_shaded, vec4(1.0)), 1.0);
    samples.kept -= is_shaded * (1.0 - srgb_to_linear(vec3(1.0 - alpha)).x);
#endif
    return samples;
}

vec3 sample_light(uint bits)
{
#ifdef TO_OUTPUT
    return unpack_sample(bits);
#else
    return unpack_bright_sample(bits);
#endif
}

void tally_cover(Samples samples, inout Tally tally)
{
    vec4 is_empty = vec4(equal(samples.bits, uvec4(0u)));
    tally.alpha += 4.0 - dot(is_empty, 1.0 - samples.shadow);
    tally.background += dot(is_empty, samples.kept);
}

void tally_colors(Samples samples, inout Tally tally)
{
    for (int i = 0; i < 4; i++)
        tally.light += sample_light(samples.bits[i]) * samples.kept[i];
}

vec4 over_background(Tally tally, vec4 background)
{
    const float each = 0.25 / float(SCALE * SCALE);
    float alpha = tally.alpha * each;
    return vec4(tally.light * (PACKED_UNIT * each) + background.rgb * (tally.background * each), alpha + background.a * (1.0 - alpha));
}
#endif

vec4 finished(vec4 color)
{
#ifdef TO_OUTPUT
    return encode_output(rounded_as_half(color));
#else
    return color;
#endif
}
