// The tables of triangle_table.h. llvmpipe takes twice as long over texelFetch(), which may read any mipmap.
vec4 table_texel(sampler2D table, float row_height, int entry, int texels_each, int texel)
{
    float width = 1.0 / float(256 * texels_each);
    vec2 first = vec2(float(entry & 255) * (1.0 / 256.0), (float(entry >> 8) + 0.5) * row_height);
    return textureLod(table, first + vec2((float(texel) + 0.5) * width, 0.0), 0.0);
}
