// One direction of a Gaussian blur. Each bilinear tap reads two texels.
#include "effects/lib/picture.glsl"

uniform sampler2D fx_source;
uniform vec4 fx_source_map;
uniform vec2 fx_step;   // one texel along the direction, in the source's uv
uniform float fx_decay; // the weight of the next texel: that of the nth is decay ^ (n * n)
uniform float fx_pairs; // of texels on each side

// Onto a grid of half the size: one tap between four texels.
vec4 fx_halve(vec2 uv)
{
    return tap(fx_source, fx_source_map, uv);
}

vec4 fx_gaussian(vec2 uv)
{
    vec2 center = mapped(fx_source_map, uv);
    vec4 sum = textureLod(fx_source, center, 0.0);
    float total = 1.0, weight = 1.0, ratio = fx_decay, ratio_step = fx_decay * fx_decay;
    float near = 1.0;
    do { // with the test at the top, llvmpipe would run the body once more for nothing
        float near_weight = weight * ratio;
        ratio *= ratio_step;
        weight = near_weight * ratio;
        vec2 offset = fx_step * (near + ratio / (1.0 + ratio));
        ratio *= ratio_step;
        vec4 both = textureLod(fx_source, center - offset, 0.0) + textureLod(fx_source, center + offset, 0.0);
        sum += both * (near_weight + weight);
        total += 2.0 * (near_weight + weight);
        near += 2.0;
    } while (near < 2.0 * fx_pairs);
    return sum / total;
}
