uniform sampler2D fx_source;
uniform vec2 fx_to_radius;
uniform float fx_scale;

vec4 fx_apply(vec4 color, Pixel pixel)
{
    vec2 offset = pixel.uv - 0.5, radius = offset * fx_to_radius;
    return textureLod(fx_source, 0.5 + offset * ((1.0 + fx_amount * dot(radius, radius)) * fx_scale), 0.0);
}
