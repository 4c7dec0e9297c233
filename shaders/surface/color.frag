// A surface, drawn in colour.
#include "surface/color.glsl"

#ifdef PACKED
out uint o_color;
#else
out vec4 o_color;
#endif

void main()
{
    Point point = surface_point();
    vec4 color = final_color(point);
#if defined(PACKED)
    o_color = packed_color(color);
#elif defined(COULD_BE_PACKED)
    o_color = vec4(rounded_as_packed(color.rgb), color.a);
#else
    o_color = color;
#endif
    cut_away(point, !is_in_this_round(dot(point.position, u_forward)) || is_missing_from_mirror(point));
}
