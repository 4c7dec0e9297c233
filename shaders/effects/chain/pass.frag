// A pass that an effect draws into a picture of its own.
#include "effects/chain/prelude.glsl"
#include <generated>

uniform vec4 u_pixel_to_uv; // from this picture's pixels to the frame's uv

out PASS_RESULT o_color;

void main()
{
    o_color = PASS_FUNCTION(gl_FragCoord.xy * u_pixel_to_uv.xy + u_pixel_to_uv.zw);
}
