// How much of an effect a pixel takes.
#include "effects/lib/picture.glsl"

uniform sampler2D fx_shapes;
uniform sampler2D fx_pictures;
uniform vec4 fx_pictures_map;
uniform float fx_tail; // what is cut from both ends of a blurred edge, so that it has an end

float fx_cover(vec2 uv)
{
    float cover = 0.0;
#if fx_has_pictures
    cover = clamp((tap(fx_pictures, fx_pictures_map, uv).r - fx_tail) / (1.0 - 2.0 * fx_tail), 0.0, 1.0);
#endif
#if fx_has_shapes
    cover = max(cover, fetch(fx_shapes).r);
#endif
#if fx_invert
    cover = 1.0 - cover;
#endif
    return cover;
}
