// An opaque sample in 32 bits: the square roots of its light in 10 bits each, and a scale of 1 to 3 for them.
// That is five times as fine as 8-bit sRGB in the highlights and three times in the shadows, and it reaches
// far enough above white that one such sample saturates its pixel. 0 is a sample that nothing covers.

uint pack_sample(vec3 light)
{
    vec3 root = sqrt(clamp(light, 0.0, 9.0));
    float scale = clamp(ceil(max(root.r, max(root.g, root.b)) - 1e-4), 1.0, 3.0);
    ivec3 code = ivec3(root * (1023.0 / scale) + 0.5);
    return uint(code.r | code.g << 10 | code.b << 20) | uint(int(scale)) << 30;
}

// Multiply a sum of these by PACKED_UNIT to get premultiplied colour.
vec4 unpack_sample(uint bits)
{
    float scale = float(int(bits >> 30));
    vec3 root = vec3(ivec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u)) * scale;
    return vec4(root * root, min(scale, 1.0));
}

const vec4 PACKED_UNIT = vec4(vec3(1.0 / (1023.0 * 1023.0)), 1.0);

// With these two, a surface gets the same pixels through a packed target as through one of half floats.
vec3 rounded_as_packed(vec3 light)
{
    bool fits = max(light.r, max(light.g, light.b)) <= 9.0;
    return fits ? unpack_sample(pack_sample(light)).rgb * PACKED_UNIT.rgb : light;
}

vec4 rounded_as_half(vec4 color)
{
    return uintBitsToFloat(floatBitsToUint(color) & 0xffffe000u);
}
