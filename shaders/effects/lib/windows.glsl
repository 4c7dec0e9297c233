// Searches a window of a picture for each texel of a coarser one, so that later passes can leave out some work.
uniform sampler2D fx_source;
uniform float fx_stride; // in the source's texels, from one window to the next
uniform vec4 fx_window;  // the first one's corner and size

vec4 fx_texel_at(float x, float y)
{
    vec2 texel = floor(gl_FragCoord.xy) * fx_stride + fx_window.xy + vec2(x, y);
    return textureLod(fx_source, (texel + 0.5) * (1.0 / vec2(textureSize(fx_source, 0))), 0.0);
}

vec4 fx_changes(vec2 uv)
{
    vec4 first = fx_texel_at(0.0, 0.0);
    bool changes = false;
    float y = 0.0;
    do {
        float x = 0.0;
        do
            changes = fx_texel_at(x, y) != first || changes;
        while (++x < fx_window.z);
    } while (++y < fx_window.w);
    return vec4(changes);
}

vec4 fx_greatest(vec2 uv)
{
    float most = 0.0, y = 0.0;
    do {
        float x = 0.0;
        do
            most = max(most, fx_texel_at(x, y).r);
        while (++x < fx_window.z);
    } while (++y < fx_window.w);
    return vec4(most);
}
