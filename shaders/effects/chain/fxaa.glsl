// Antialiasing from the picture alone, after Timothy Lottes's FXAA: where contrast is high, blur along the edge.

float fxaa_level(vec4 color)
{
    return sqrt(min(luminance(color.rgb), 1.0)) + 0.5 * color.a;
}

vec4 fxaa(sampler2D picture, ivec2 texel)
{
    vec2 step = 1.0 / vec2(textureSize(picture, 0)), uv = (vec2(texel) + 0.5) * step;
    vec4 center = texelFetch(picture, texel, 0);
    float nw = fxaa_level(textureLod(picture, uv + vec2(-0.5, -0.5) * step, 0.0));
    float ne = fxaa_level(textureLod(picture, uv + vec2(0.5, -0.5) * step, 0.0));
    float sw = fxaa_level(textureLod(picture, uv + vec2(-0.5, 0.5) * step, 0.0));
    float se = fxaa_level(textureLod(picture, uv + vec2(0.5, 0.5) * step, 0.0));
    float contrast = max(max(nw, ne), max(sw, se)) - min(min(nw, ne), min(sw, se));
    vec2 along = vec2(sw + se - nw - ne, nw + sw - ne - se);
    along *= inversesqrt(dot(along, along) + 1e-9) * 0.75 * step;
    vec4 smoothed = 0.5 * (textureLod(picture, uv - along, 0.0) + textureLod(picture, uv + along, 0.0));
    return contrast > 0.04 ? smoothed : center;
}
