// A user's shader in blitd's own form.
uniform vec2 resolution;
uniform float time;

#define BLITD_RUN blitd_result = effect(blitd_color(), blitd_pixel() / blitd_size)
