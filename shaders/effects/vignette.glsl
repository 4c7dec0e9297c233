uniform vec2 fx_middle;
uniform vec2 fx_ramp; // from a distance in uv to the share of the way through the soft edge

vec4 fx_apply(vec4 color, Pixel pixel)
{
    float amount = fx_intensity * smoothstep(0.0, 1.0, distance(pixel.uv, fx_middle) * fx_ramp.x + fx_ramp.y);
    return vec4(mix(color.rgb, fx_color.rgb * color.a, amount), color.a);
}
