// The background, and with PACKED, a tile of surfaces over it.
#include "surface/unpack.glsl"

out vec4 o_color;

void main()
{
    vec4 color = background_color();
#ifdef PACKED
    vec2 center = gl_FragCoord.xy;
    Tally tally = NO_SAMPLES;
    for (int i = 0; i < SCALE * SCALE; i++) {
        Samples samples = read_samples(tile_texel(center, i));
        tally_cover(samples, tally);
        tally_colors(samples, tally);
    }
    color = over_background(tally, color);
#endif
    o_color = finished(color);
}
