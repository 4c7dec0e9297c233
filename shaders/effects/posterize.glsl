vec4 fx_apply(vec4 color, Pixel pixel)
{
    float steps = float(fx_levels - 1);
    vec3 rounded = floor(encode_output(color).rgb * steps + 0.5) / steps;
    return premultiply(vec4(srgb_to_linear(rounded), color.a));
}
