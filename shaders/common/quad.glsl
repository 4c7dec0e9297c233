// Pixels are shaded in quads of two by two. On llvmpipe, a derivative is the exact difference from the partner in the
// pixel's own row or column, so two pixels can share a tap. A GPU may give the whole quad one derivative.
#ifdef SOFTWARE_RENDERER
#define QUADS_SHARE_TAPS

// Along x and along y: 1 or -1.
vec2 toward_partners()
{
    return vec2(1 - 2 * (ivec2(gl_FragCoord.xy) & 1));
}
#endif
