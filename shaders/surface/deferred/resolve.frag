// A packed tile over the background, where samples may hold the numbers of triangles that are yet to be shaded.
//
// The four pixels of a quad shade each of their patches together, as they would when it is drawn. Derivatives and
// mipmaps are then the same, and so is the picture.
#define DEFERRED
#include "common/compile_once.glsl"
#include "common/quad.glsl"
#include "surface/deferred/record.glsl"
#include "surface/color.glsl"
#include "surface/unpack.glsl"

out vec4 o_color;

// Where llvmpipe has its samples in a pixel, from its centre.
const vec4 SAMPLE_X = vec4(-0.125, 0.375, -0.375, 0.125), SAMPLE_Y = vec4(-0.375, -0.125, 0.125, 0.375);

const int PATCH_BITS = 8; // see triangle_table.c

// Of all four pixels of the quad. The numbers are small enough for floats to give their differences exactly.
int greatest_in_quad(int number)
{
    vec2 toward_other = toward_partners();
    float greatest = float(number);
    greatest += max(dFdx(greatest) * toward_other.x, 0.0);
    return int(greatest + max(dFdy(greatest) * toward_other.y, 0.0));
}

int greatest(ivec4 numbers)
{
    return max(max(numbers.x, numbers.y), max(numbers.z, numbers.w));
}

float first_chosen(bvec4 chosen, vec4 values)
{
    return chosen.x ? values.x : chosen.y ? values.y : chosen.z ? values.z : values.w;
}

// The light of a patch, for those of the pixel's samples that show it. A pixel with none borrows a neighbour's record.
vec3 shade_patch(int patch_number, ivec4 numbers, bvec4 shows, vec2 center)
{
    float count = patch_number > 0 ? dot(vec4(shows), vec4(1.0)) : 0.0;
    g_is_hidden = count == 0.0;
    int own = g_is_hidden ? 0 : greatest(numbers) & (1 << PATCH_BITS) - 1, borrowed = greatest_in_quad(own);
    vec2 covered = count == 4.0 ? vec2(0.0) : vec2(first_chosen(shows, SAMPLE_X), first_chosen(shows, SAMPLE_Y));
    read_record(max(patch_number - 1 + (g_is_hidden ? borrowed : own), 0), center, center + covered);
    Point point = surface_point();
    // Outside any branch, since a hidden pixel does a share of its neighbours' search for a penumbra.
    vec3 light = sample_light(packed_color(final_color(point))); // rounded as if it had been drawn
    return g_is_hidden ? vec3(0.0) : light;
}

void main()
{
    vec4 background = background_color();
    vec2 center = gl_FragCoord.xy;
    Samples samples = read_samples(tile_texel(center, 0));
    Tally tally = NO_SAMPLES;
    tally_cover(samples, tally);
#ifdef BESIDE_COLORS
    tally_colors(samples, tally);
#endif
    ivec4 numbers = gl_HelperInvocation ? ivec4(0) : sample_numbers(samples.bits); // there, the tile may not be clear
    int next = greatest_in_quad(greatest(numbers) >> PATCH_BITS);
    do {
        bvec4 shows = equal(numbers >> PATCH_BITS, ivec4(next));
        tally.light += shade_patch(next, numbers, shows, center) * dot(vec4(shows), samples.kept);
        numbers = mix(numbers, ivec4(0), shows);
        next = greatest_in_quad(greatest(numbers) >> PATCH_BITS);
    } while (next > 0);
    o_color = finished(over_background(tally, background));
    compile_once();
}
