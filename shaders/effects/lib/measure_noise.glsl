// The noise of the photo where no object covers it, in sRGB values.
//
// Patches all over the frame are filtered with (1, -2, 1) in both directions, which leaves nothing of smooth
// shading or of level and upright edges (Immerkaer, 1996). What is left in the quietest patches is noise.
#include "effects/lib/picture.glsl"

uniform sampler2D fx_source, fx_objects, fx_patches;

const int fx_side = 8;  // of a patch, in pixels
const int fx_reach = 2; // of the wider filter

vec4 fx_encoded_at(ivec2 pixel)
{
    return encode_output(texel_at(fx_source, pixel));
}

vec3 fx_filtered(ivec2 pixel, int stride)
{
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 9; i++) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1;
        sum += fx_encoded_at(pixel + stride * offset).rgb * (offset.x == 0 ? -2.0 : 1.0) * (offset.y == 0 ? -2.0 : 1.0);
    }
    return sum / 6.0;
}

// x: the variance of a channel, from pixels two apart. y: the same of the channels' mean. z: the first, from
// pixels next to each other. w: 1 if the patch is all photo, and not so dark or bright that its noise is cut off.
vec4 fx_patch(vec2 uv)
{
    ivec2 corner = ivec2(uv * (u_resolution - float(fx_side + 2 * fx_reach))) + fx_reach;
    vec3 variances = vec3(0.0);
    float level = 0.0;
    for (int i = 0; i < fx_side * fx_side; i++) {
        ivec2 pixel = corner + ivec2(i % fx_side, i / fx_side);
        vec3 wide = fx_filtered(pixel, fx_reach), fine = fx_filtered(pixel, 1);
        float grey = dot(wide, vec3(1.0 / 3.0));
        variances += vec3(dot(wide, wide) / 3.0, grey * grey, dot(fine, fine) / 3.0);
        level += luminance(fx_encoded_at(pixel).rgb);
    }
    const int whole = fx_side + 2 * fx_reach;
    float covered = 0.0;
    for (int i = 0; i < whole * whole; i++)
        covered += texel_at(fx_objects, corner - fx_reach + ivec2(i % whole, i / whole)).r;
    const float count = float(fx_side * fx_side);
    bool counts = covered == 0.0 && abs(level / count - 0.5) < 0.46;
    return vec4(variances / count, counts);
}

// The sums over the patches that count and have no more variance than this.
vec4 fx_quieter_than(float variance)
{
    ivec2 size = textureSize(fx_patches, 0);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < size.x * size.y; i++) {
        vec4 found = texelFetch(fx_patches, ivec2(i % size.x, i / size.x), 0);
        sum += found.x <= variance ? found * found.w : vec4(0.0);
    }
    return sum;
}

// x: the deviation that all channels share. y: that of each on its own. z: k, where white noise that is
// filtered with (k, 1, k) in both directions is as soft as the photo's.
vec4 fx_summary(vec2 uv)
{
    // Patches of pure noise differ by chance, up to 2.5 times the variance that a fifth of them stay under.
    float wanted = 0.2 * fx_quieter_than(1e9).w, exponent = -14.0;
    for (float change = 7.0; change > 0.05; change *= 0.5)
        exponent += fx_quieter_than(exp2(exponent)).w < wanted ? change : -change;
    vec4 sum = fx_quieter_than(2.5 * exp2(exponent));
    vec3 variances = sum.xyz / max(sum.w, 1.0);

    // Such noise keeps (6 - 16k + 14kk) / (6 + 12kk) of its deviation in the fine filter, and (6 + 4kk) / (6 + 12kk)
    // in the wide one.
    float ratio = clamp(sqrt(variances.z / max(variances.x, 1e-12)), 0.22, 1.0), a = 14.0 - 4.0 * ratio;
    float k = (8.0 - sqrt(64.0 - 6.0 * a * (1.0 - ratio))) / a;
    float own = clamp(1.5 * (variances.x - variances.y), 0.0, variances.x);
    return vec4(sqrt(vec2(variances.x - own, own)) * (6.0 + 12.0 * k * k) / (6.0 + 4.0 * k * k), k, 0.0);
}
