// The tables of triangle_table.h.
#include "common/texels.glsl"

vec4 table_texel(sampler2D table, int entry, int texels_each, int texel)
{
    return texel_at(table, ivec2((entry & 255) * texels_each + texel, entry >> 8));
}
