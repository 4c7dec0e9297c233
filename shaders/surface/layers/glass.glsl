// KHR_materials_transmission and volume: what was drawn behind the surface shows through it. See refraction.c.
#ifdef TRANSMISSION
uniform float u_transmission, u_thickness;
uniform vec3 u_absorption; // for each metre, in stops
uniform sampler2D u_backdrop;
uniform mat4 u_backdrop_clip;
uniform vec2 u_backdrop_size;

// The width of the blur behind wholly rough glass, as a share of the picture's shorter side.
const float WIDEST_BLUR = 0.15;

struct Glass {
    vec3 transmittance;
    vec4 behind; // premultiplied, and already tone-mapped
    float coverage; // the surface's own alpha
};

Glass g_glass;

vec4 backdrop_at(vec2 uv, float roughness)
{
#ifdef FROSTED
    float bending = clamp(2.0 * (u_ior - 1.0), 0.0, 1.0);
    float width = WIDEST_BLUR * roughness * roughness * bending * min(u_backdrop_size.x, u_backdrop_size.y);
    // One tap of a coarse level would show its texels.
    float level = log2(max(width, 1.0));
    vec2 reach = 0.5 * max(width - 1.0, 0.0) / u_backdrop_size;
    vec2 right = reach * vec2(1.0, 0.4), down = reach * vec2(-0.4, 1.0);
    return 0.25 * (textureLod(u_backdrop, uv + right, level) + textureLod(u_backdrop, uv - right, level)
                   + textureLod(u_backdrop, uv + down, level) + textureLod(u_backdrop, uv - down, level));
#else
    return textureLod(u_backdrop, uv, 0.0);
#endif
}

// `entering` is the light that the surface neither reflects nor absorbs. Returns what is left to scatter.
float begin_glass(vec3 entering, vec3 normal, float roughness)
{
    float amount = u_transmission;
#ifdef TRANSMISSION_TEXEL
    amount *= TRANSMISSION_TEXEL.r;
#endif
    g_glass.transmittance = entering * amount;
#ifdef VOLUME
    float thickness = u_thickness * v_scale;
#ifdef THICKNESS_TEXEL
    thickness *= THICKNESS_TEXEL.g;
#endif
    g_glass.transmittance *= exp2(-u_absorption * thickness);
    vec4 exit = u_backdrop_clip * vec4(v_position + refract(-g_view, normal, 1.0 / u_ior) * thickness, 1.0);
    vec2 uv = exit.xy / max(exit.w, 1e-20) * 0.5 + 0.5;
#else
    vec2 uv = canvas_pixel() / u_resolution;
#endif
    g_glass.behind = backdrop_at(uv, roughness);
    return 1.0 - amount;
}

// Alpha can stand for only the colourless share of the light that comes through.
float clear_share()
{
    return min(g_glass.transmittance.r, min(g_glass.transmittance.g, g_glass.transmittance.b));
}

// The glass as a premultiplied film over the backdrop: its reflections, and the rest of the light that comes
// through, for which a transparent backdrop counts as a white page.
vec4 glass_film(vec3 reflected, float coverage)
{
    g_glass.coverage = coverage;
    // Reflections add to the light behind, so the toe of the tone curve must not swallow them.
    vec3 floor_light = g_glass.transmittance * (0.1 / u_exposure_gain);
    vec3 shine = max(to_display(reflected + floor_light) - to_display(floor_light), 0.0);
    vec3 tint = (g_glass.transmittance - clear_share()) * (g_glass.behind.rgb + (1.0 - g_glass.behind.a));
    return vec4(shine + tint, 1.0 - clear_share()) * coverage;
}

vec4 over_backdrop(vec4 film)
{
    vec4 color = film + g_glass.behind * max(g_glass.coverage - film.a, 0.0);
    // Over transparency, a highlight needs as much alpha as it is bright.
    return vec4(color.rgb, max(color.a, min(largest(color.rgb), g_glass.coverage)));
}
#endif
