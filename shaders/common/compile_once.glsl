// llvmpipe compiles a shader that cannot discard twice: once more for whole tiles, which then run a little faster. A
// shader for which that is no bargain calls this last.
void compile_once()
{
    if (gl_FragCoord.x < 0.0)
        discard;
}
