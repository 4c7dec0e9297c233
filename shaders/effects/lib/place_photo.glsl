// Resamples a photo by the area that each of its texels shares with the pixel: an average where it shrinks,
// and bilinear where it grows. Filtering comes after premultiplying, so transparent texels lend no colour.
uniform sampler2D fx_photo;
uniform vec2 fx_corner;  // of the photo, in this pass's pixels
uniform vec2 fx_density; // its texels to a pixel

const float fx_most_taps = 96.0; // along an axis; beyond that, texels are skipped

vec4 fx_place(vec2 uv)
{
    vec2 size = vec2(textureSize(fx_photo, 0));
    vec2 center = (gl_FragCoord.xy - fx_corner) * fx_density;
    vec2 inside = clamp(min(center + 0.5 * fx_density, size) - max(center - 0.5 * fx_density, 0.0), vec2(0.0), fx_density);
    vec2 reach = 0.5 * max(fx_density, 1.0);
    vec2 from = clamp(center - reach, vec2(0.0), size - 0.5), to = clamp(center + reach, from + 1e-2, size);
    vec2 stride = ceil((to - from) / fx_most_taps);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (float y = floor(from.y); y < to.y; y += stride.y) {
        for (float x = floor(from.x); x < to.x; x += stride.x) {
            vec2 shared_area = min(vec2(x, y) + stride, to) - max(vec2(x, y), from);
            float weight = shared_area.x * shared_area.y;
            sum += premultiply(texelFetch(fx_photo, ivec2(x, y), 0)) * weight;
            total += weight;
        }
    }
    return sum * (inside.x * inside.y / (fx_density.x * fx_density.y * total));
}
