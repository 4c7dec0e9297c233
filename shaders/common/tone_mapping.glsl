// Curves from scene light to display light, both linear.

// Khronos PBR Neutral.
vec3 tone_neutral(vec3 light)
{
    const float knee = 0.76, headroom = 1.0 - knee, desaturation = 0.15;
    float darkest = min(light.r, min(light.g, light.b));
    light -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
    float peak = max(max(light.r, knee), max(light.g, light.b));
    float compressed = 1.0 - headroom * headroom / (peak + headroom - knee);
    float colorfulness = 1.0 / (desaturation * (peak - compressed) + 1.0);
    return mix(vec3(compressed), light * (compressed / peak), colorfulness);
}

// Stephen Hill's fit of the ACES output transform.
vec3 tone_aces(vec3 light)
{
    const mat3 to_aces = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 to_srgb = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 x = to_aces * (light / 0.6);
    vec3 fitted = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081);
    return clamp(to_srgb * fitted, 0.0, 1.0);
}

// AgX in Rec. 2020, with a polynomial for its default contrast curve.
vec3 tone_agx(vec3 light)
{
    const mat3 to_wide = mat3(0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.0880, 0.0433, 0.0113, 0.8956);
    const mat3 from_wide = mat3(1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187);
    const mat3 inset = mat3(0.8566272, 0.1373190, 0.1118982, 0.0951212, 0.7612420, 0.0767994,
                            0.0482516, 0.1014390, 0.8113024);
    const mat3 outset = mat3(1.1271006, -0.1413298, -0.1413298, -0.1106066, 1.1578237, -0.1106066,
                             -0.0164939, -0.0164939, 1.2519364);
    const float lowest_stop = -12.47393, highest_stop = 4.026069;
    vec3 stops = log2(max(inset * (to_wide * light), 1e-10));
    vec3 x = clamp((stops - lowest_stop) / (highest_stop - lowest_stop), 0.0, 1.0);
    vec3 curve = -0.00232 + x * (0.1191 + x * (0.4298 + x * (-6.868 + x * (31.96 + x * (-40.14 + x * 15.5)))));
    return clamp(from_wide * pow(max(outset * curve, 0.0), vec3(2.2)), 0.0, 1.0);
}

vec3 tone_none(vec3 light)
{
    return light;
}
