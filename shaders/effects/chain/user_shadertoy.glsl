// A user's shader in Shadertoy's form. It draws with the bottom row first. `time` and `resolution` are left
// out, because such shaders often declare them.
uniform vec3 iResolution;
uniform float iTime;
uniform sampler2D iChannel0;

// The site's other inputs, as they are at 60 frames a second with the mouse at rest.
#define iTimeDelta (1.0 / 60.0)
#define iFrameRate 60.0
#define iFrame int(iTime * 60.0 + 0.5)
#define iMouse vec4(0.0)
#define iDate vec4(2000.0, 0.0, 1.0, iTime)
#define iChannelResolution vec3[4](iResolution, iResolution, iResolution, iResolution)

#define BLITD_RUN blitd_result = vec4(0.0, 0.0, 0.0, 1.0); mainImage(blitd_result, blitd_pixel())
