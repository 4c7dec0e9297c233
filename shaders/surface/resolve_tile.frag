// Averages a tile's samples into its place in the whole picture.
#if SAMPLES > 1
uniform sampler2DMS u_tile;
#else
uniform sampler2D u_tile;
#endif
uniform ivec2 u_corner;

out vec4 o_value;

void main()
{
    ivec2 first = (ivec2(gl_FragCoord.xy) - u_corner) * SCALE;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SCALE * SCALE * SAMPLES; i++)
        sum += texelFetch(u_tile, first + ivec2(i % SCALE, i / SCALE % SCALE), i / (SCALE * SCALE));
    o_value = sum / float(SCALE * SCALE * SAMPLES);
}
