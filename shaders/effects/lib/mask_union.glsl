// A mask's image and objects as one grey picture.
#include "effects/lib/picture.glsl"

uniform sampler2D fx_image; // sRGB-encoded and premultiplied
uniform sampler2D fx_objects;

vec4 fx_unite(vec2 uv)
{
    float cover = luminance(fetch(fx_image).rgb);
#if fx_has_objects
    cover = max(cover, fetch(fx_objects).r);
#endif
    return vec4(cover);
}
