uniform sampler2D fx_source;
uniform float fx_stretch;

vec4 fx_apply(vec4 color, Pixel pixel)
{
    vec2 shift = (pixel.uv - 0.5) * fx_stretch;
    vec4 red = textureLod(fx_source, pixel.uv - shift, 0.0), blue = textureLod(fx_source, pixel.uv + shift, 0.0);
    // Each channel has a cover of its own, and one alpha must do for all three.
    vec3 light = vec3(red.r, color.g, blue.b), covers = vec3(red.a, color.a, blue.a);
    return vec4(light, max(dot(covers, vec3(1.0 / 3.0)), brightest(min(light, covers))));
}
