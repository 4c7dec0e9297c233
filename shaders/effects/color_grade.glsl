uniform mat3 fx_matrix;

vec4 fx_apply(vec4 color, Pixel pixel)
{
    const float grey = 0.18;
    vec3 light = clamp(fx_matrix * unpremultiply(color).rgb, 1e-9, MOST_LIGHT);
    light = grey * pow(light * (1.0 / grey), vec3(fx_contrast));
    return premultiply(vec4(min(light, MOST_LIGHT), color.a));
}
