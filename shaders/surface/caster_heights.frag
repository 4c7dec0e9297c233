// Joins the casters' depth from below and from above into the bottom (r) and top (g) of each texel.
#include "common/compile_once.glsl"
#include "common/texels.glsl"

uniform highp sampler2D u_from_below, u_from_above;
uniform vec2 u_below_to_height; // depth times x, plus y

const int SAMPLES = 3; // along the side of a texel

out vec4 o_color;

void main()
{
    ivec2 corner = ivec2(gl_FragCoord.xy) * SAMPLES;
    ivec2 last = textureSize(u_from_above, 0) - 1;
    float bottom = 1.0, highest_bottom = 0.0, top = 0.0, hits = 0.0;
    // Neighbours share the samples on their border, so that a steep surface has no gaps.
    for (int y = 0; y <= SAMPLES; y++) {
        for (int x = 0; x <= SAMPLES; x++) {
            ivec2 at = min(corner + ivec2(x, y), last);
            float below = texel_at(u_from_below, at).r;
            float above = texel_at(u_from_above, ivec2(at.x, last.y - at.y)).r;
            below = below * u_below_to_height.x + u_below_to_height.y;
            bottom = min(bottom, above < 1.0 ? below : 1.0);
            highest_bottom = max(highest_bottom, above < 1.0 ? below : 0.0);
            top = max(top, 1.0 - above);
            hits += above < 1.0 ? 1.0 : 0.0;
        }
    }
    // A steep underside may reach the floor before the next sample, and light must not pass under a sheet.
    float drop = (highest_bottom - bottom) / max(hits / float(SAMPLES + 1) - 1.0, 1.0);
    bottom = bottom < 1.1 * drop ? 0.0 : bottom;
    // Rounding can make a sheet's two sides swap places.
    o_color = vec4(top > 0.0 ? min(bottom, top) : 1.0, top > 0.0 ? max(top, 1.0 / 255.0) : 0.0, 0.0, 0.0);
    compile_once();
}
