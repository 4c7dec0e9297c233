// Joins the casters' depth from below and from above into the bottom (r) and top (g) of each column.
uniform highp sampler2D u_from_below, u_from_above;
uniform vec2 u_below_to_height; // depth times x, plus y

out vec4 o_color;

void main()
{
    ivec2 corner = ivec2(gl_FragCoord.xy) * SAMPLES;
    int last_row = textureSize(u_from_above, 0).y - 1;
    float bottom = 1.0, top = 0.0;
    for (int y = 0; y < SAMPLES; y++) {
        for (int x = 0; x < SAMPLES; x++) {
            ivec2 at = corner + ivec2(x, y);
            float below = texelFetch(u_from_below, at, 0).r;
            float above = texelFetch(u_from_above, ivec2(at.x, last_row - at.y), 0).r;
            bottom = min(bottom, above < 1.0 ? below * u_below_to_height.x + u_below_to_height.y : 1.0);
            top = max(top, 1.0 - above);
        }
    }
    // Depth is pushed away from each view, which can make a sheet's two sides swap places.
    o_color = vec4(top > 0.0 ? min(bottom, top) : 1.0, top > 0.0 ? max(top, 1.0 / 255.0) : 0.0, 0.0, 0.0);
}
