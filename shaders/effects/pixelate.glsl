uniform sampler2D fx_source;
uniform vec2 fx_axis;
uniform float fx_side;

// Of a run of texels along the axis. The last run may be short.
vec4 fx_mean(vec2 uv)
{
    vec2 first = floor(gl_FragCoord.xy) * mix(vec2(1.0), vec2(fx_side), fx_axis);
    float count = min(fx_side, dot(vec2(textureSize(fx_source, 0)) - first, fx_axis));
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < count; i++)
        sum += texelFetch(fx_source, ivec2(first + i * fx_axis), 0);
    return sum / count;
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    return texelFetch(fx_source, ivec2(gl_FragCoord.xy / fx_side), 0);
}
