// Between sRGB and linear light, and between straight and premultiplied alpha.

vec3 srgb_to_linear(vec3 encoded)
{
    vec3 curve = pow((encoded + 0.055) / 1.055, vec3(2.4));
    return mix(curve, encoded / 12.92, lessThanEqual(encoded, vec3(0.04045)));
}

// For 0..1. A polynomial in the fourth root, within 0.02 of an 8-bit level: pow() costs llvmpipe several times more.
vec3 linear_to_srgb(vec3 light)
{
    vec3 root = sqrt(sqrt(light));
    vec3 curve = -0.0647733 + root * (0.1969109 + root * (1.1219079 + root * (-0.3360718 + root * 0.0821028)));
    return mix(curve, light * 12.92, lessThanEqual(light, vec3(0.0031308)));
}

float luminance(vec3 light)
{
    return dot(light, vec3(0.2126, 0.7152, 0.0722));
}

vec4 premultiply(vec4 color)
{
    return vec4(color.rgb * color.a, color.a);
}

vec4 unpremultiply(vec4 color)
{
    return vec4(color.rgb / max(color.a, 1e-6), color.a);
}

// From the working form (linear, premultiplied) to the output's (sRGB, straight).
vec4 encode_output(vec4 color)
{
    vec4 straight = clamp(unpremultiply(color), 0.0, 1.0);
    return vec4(linear_to_srgb(straight.rgb), straight.a);
}
