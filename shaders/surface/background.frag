// The background, and with SAMPLES, a tile of packed surfaces over it.
#include "surface/background.glsl"
#include "surface/packed.glsl"
#include "surface/resolve.glsl"

out vec4 o_color;

void main()
{
    o_color = background_color();
#ifdef SAMPLES
    vec4 surfaces = resolve();
    o_color = surfaces + o_color * (1.0 - surfaces.a);
#endif
#ifdef TO_OUTPUT
    o_color = encode_output(rounded_as_half(o_color));
#endif
}
