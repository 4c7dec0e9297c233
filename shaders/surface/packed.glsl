// An opaque sample in 32 bits: the square roots of its light in 10 bits each, and a scale of 1 to 3 for them.
// That is five times as fine as 8-bit sRGB in the highlights and three times in the shadows, and it reaches
// far enough above white that one such sample saturates its pixel. 0 is a sample that nothing covers.
//
// Effects may want brighter light. Under a scale of 0 are its eighth roots, which keep it within 1.4%.
//
// Such a blue is kept above 63, which is no light to speak of. That leaves 26 bits for deferred triangles' numbers.
const uint LEAST_COLOR = 1u << 26;
const float BRIGHTEST_ROOT = 3.3636; // of the 16384 at which display.glsl ends

uint sample_bits(vec3 steps, float scale)
{
    ivec3 code = ivec3(steps + 0.5);
    return uint(code.r | code.g << 10 | code.b << 20) | uint(int(scale)) << 30;
}

uint pack_sample(vec3 light)
{
    vec3 root = sqrt(clamp(light, 0.0, 9.0));
    float scale = clamp(ceil(max(root.r, max(root.g, root.b)) - 1e-4), 1.0, 3.0);
    return sample_bits(root * (1023.0 / scale), scale);
}

uint pack_bright_sample(vec3 light)
{
    vec3 root = sqrt(sqrt(sqrt(clamp(light, 0.0, 16384.0))));
    return max(light.r, max(light.g, light.b)) > 9.0 ? sample_bits(max(root * (1023.0 / BRIGHTEST_ROOT), vec3(0.0, 0.0, 64.0)), 0.0) : pack_sample(light);
}

// Multiply a sum of these by PACKED_UNIT to get light. It is 0 for a sample that holds no colour.
vec3 unpack_sample(uint bits)
{
    float scale = float(int(bits >> 30));
    vec3 root = vec3(ivec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u)) * scale;
    return root * root;
}

vec3 unpack_bright_sample(uint bits)
{
    // With the eighth root of 1023 squared, for PACKED_UNIT.
    vec3 light = vec3(ivec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u)) * (BRIGHTEST_ROOT / 1023.0 * 5.655473);
    light *= light;
    light *= light;
    return bits >> 30 == 0u && bits >= LEAST_COLOR ? light * light : unpack_sample(bits);
}

ivec4 sample_numbers(uvec4 bits)
{
    return ivec4(mix(uvec4(0u), bits, lessThan(bits, uvec4(LEAST_COLOR))));
}

const float PACKED_UNIT = 1.0 / (1023.0 * 1023.0);

// With these two, a surface gets the same pixels through a packed target as through one of half floats.
vec3 rounded_as_packed(vec3 light)
{
    bool fits = max(light.r, max(light.g, light.b)) <= 9.0;
    return fits ? unpack_sample(pack_sample(light)) * PACKED_UNIT : light;
}

vec4 rounded_as_half(vec4 color)
{
    return uintBitsToFloat(floatBitsToUint(color) & 0xffffe000u);
}
