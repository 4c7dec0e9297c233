#include "effects/lib/picture.glsl"

uniform sampler2D fx_blurred;
uniform vec4 fx_blurred_map;

vec4 fx_apply(vec4 color, Pixel pixel)
{
    return tap(fx_blurred, fx_blurred_map, pixel.uv);
}
