// A photo at another size, in linear light: the area under each pixel when it shrinks, bilinear when it grows.
#include "common/color.glsl"

uniform sampler2D u_photo;
uniform vec2 u_corner, u_size; // of the photo in the frame

out vec4 o_color;

const float MOST_TAPS = 240.0; // along a side; llvmpipe ends loops after 65,535 rounds without a word

void main()
{
    ivec2 texels = textureSize(u_photo, 0);
    vec2 pixel = gl_FragCoord.xy - u_corner, scale = vec2(texels) / u_size;
    vec2 reach = 0.5 * max(scale, 1.0), low = pixel * scale - reach, high = pixel * scale + reach;
    vec2 stride = 2.0 * ceil(0.5 * (high - low) / MOST_TAPS - 0.5) + 1.0; // odd, or it would see only half of a checker
    vec4 sum = vec4(0.0);
    for (float y = floor(low.y); y < high.y; y += stride.y) {
        for (float x = floor(low.x); x < high.x; x += stride.x) {
            vec2 overlap = min(vec2(x, y) + stride, high) - max(vec2(x, y), low);
            vec4 texel = texelFetch(u_photo, clamp(ivec2(x, y), ivec2(0), texels - 1), 0);
            sum += premultiply(vec4(srgb_to_linear(texel.rgb), texel.a)) * (overlap.x * overlap.y);
        }
    }
    bool is_inside = all(greaterThanEqual(pixel, vec2(0.0))) && all(lessThan(pixel, u_size));
    o_color = is_inside ? sum / (4.0 * reach.x * reach.y) : vec4(0.0);
    o_color.a = o_color.a > 0.9999 ? 1.0 : o_color.a;
}
