// texelFetch(), but clamped to the picture, whose sampler must not filter. llvmpipe takes twice as long over the real
// one, which may read any mipmap.
vec4 texel_at(sampler2D picture, ivec2 texel)
{
    return textureLod(picture, (vec2(texel) + 0.5) * (1.0 / vec2(textureSize(picture, 0))), 0.0);
}

uvec4 texel_at(highp usampler2D picture, ivec2 texel)
{
    return textureLod(picture, (vec2(texel) + 0.5) * (1.0 / vec2(textureSize(picture, 0))), 0.0);
}
