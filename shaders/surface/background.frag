// The background, and with SAMPLES, a tile of packed surfaces over it.
#include "surface/background.glsl"
#include "surface/resolve.glsl"

out vec4 o_color;

void main()
{
#ifdef SAMPLES
    o_color = over_background(resolve(), background_color());
#else
    o_color = over_background(vec4(0.0), background_color());
#endif
}
