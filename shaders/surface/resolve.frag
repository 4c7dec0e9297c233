#include "surface/resolve.glsl"

out vec4 o_value;

void main()
{
    o_value = resolve();
}
