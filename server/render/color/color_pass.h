// The picture of the scene before its effects: the background, and then the queues.
#pragma once

#include "render/color/painter.h"
#include "render/color/triangle_table.h"
#include "render/shadow/shadows.h"

typedef struct {
    const SurfaceEffects *effects;
    bool is_last; // no effect is left to apply afterwards
    const char
        *defines; // for light that other passes work out, such as "#define SCREEN_OCCLUSION\n"; or NULL
    bool has_shadow_maps;
} ColorOptions;

// What other passes have made for this one. Each is NULL if the frame has none.
typedef struct {
    const TriangleListing *deferred;
    const ShadowMaps *shadows;
    const Uniforms *other_light; // of ColorOptions.defines
    const ContactShadows *contact_shadows;
    const TracedLight *traced;
    const Target *depth; // as effects see it
} ColorInputs;

typedef struct ColorPlan ColorPlan;

// Loads the environment. NULL, with the reason in the context's problem, on failure.
ColorPlan *color_plan(const Stage *stage, const ColorOptions *options);
void color_want_programs(const ColorPlan *plan, WantedPrograms *wanted);

const Environment *color_environment(const ColorPlan *plan); // NULL without one
bool color_reads_depth(const ColorPlan *plan);

// If it defers items, their triangles must be listed for it.
bool color_defers(const ColorPlan *plan);
TriangleListing color_list_triangles(const ColorPlan *plan, bool has_time);

// Whether color_draw() gives the finished picture, as sRGB with straight alpha in RGBA8.
bool color_is_finished(const ColorPlan *plan);

// Otherwise it is linear, premultiplied RGBA16F, which may be multisampled. It has the output's size.
Target *color_draw(const ColorPlan *plan, const ColorInputs *inputs);
