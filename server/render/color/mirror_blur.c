// Each pixel's light sinks through a pyramid of ever smaller pictures, as far as its blur is wide. Adding the
// levels up again spreads it beyond its object's outline, and keeps its sum.
#include "render/color/mirror_blur.h"

#include <cglm/struct.h>

#include "gpu/draw.h"
#include "render/draw/geometry_pass.h"

enum { MOST_LEVELS = 11, LEAST_SIDE = 4 };
// The standard deviation of a bell curve that looks like GGX's reflection, in radians for each unit of alpha.
#define LOBE_WIDTH 1.6f
#define NARROWEST_STRETCH 0.2f

static const ProgramSource MEASURE = {.fragment = "surface/mirror_blur.frag", .defines = "#define MEASURE\n"};
static const ProgramSource SINK = {.fragment = "surface/mirror_blur.frag", .defines = "#define SINK\n"};
static const ProgramSource RISE = {.fragment = "surface/mirror_blur.frag", .defines = "#define RISE\n"};
static const GeometryRequest DEPTH = {.wants[GEOMETRY_DEPTH] = true, .stays_on_canvas = true};

typedef struct {
    Target *color;
    Target *goal; // the level that the colour is bound for, times its alpha
} Level;

static Target *start_target(const Stage *stage, TargetShape like, GLenum format)
{
    return target_acquire(stage->gpu,
                          (TargetShape){.width = like.width, .height = like.height, .color = format});
}

static Target *measure(const Stage *stage, HalfSpace plane, float roughness, const Target *picture, int last)
{
    const View *view = &stage->world->canvas.view;
    Target *pictures[GEOMETRY_KINDS];
    geometry_draw(stage, &DEPTH, pictures);
    Uniforms uniforms = stage_uniforms(stage);
    view_add_uniforms(view, &uniforms);
    uniform_texture(&uniforms, "u_color", picture->color, SAMPLER_NEAREST);
    uniform_texture(&uniforms, "u_depth", pictures[GEOMETRY_DEPTH]->color, SAMPLER_NEAREST);
    uniform_float(&uniforms, "u_depth_start",
                  glms_vec3_dot(glms_vec3_sub(stage->world->view.position, view->position), view->forward));
    uniform_vec4(&uniforms, "u_plane", plane);
    uniform_float(&uniforms, "u_spread", LOBE_WIDTH * roughness * roughness * view->focal.y);
    uniform_float(&uniforms, "u_is_perspective", !view->orthographic);
    uniform_float(&uniforms, "u_level", (float)last);
    Target *goal = start_target(stage, picture->shape, GL_R16F);
    target_bind(goal);
    draw_fullscreen(stage->gpu, program_get(stage->gpu, &MEASURE), &uniforms);
    target_release(pictures[GEOMETRY_DEPTH]);
    return goal;
}

// Seen at a slant, a reflection blurs less across than along the plane's normal. This is the blur in x and y.
static vec2s stretch_of(const View *view, vec3s normal)
{
    float across = fmaxf(fabsf(glms_vec3_dot(normal, view->forward)), NARROWEST_STRETCH);
    bool is_upright = fabsf(glms_vec3_dot(normal, view->up)) >= fabsf(glms_vec3_dot(normal, view->right));
    return is_upright ? (vec2s){{across, 1}} : (vec2s){{1, across}};
}

// Between a level and the smaller one below it.
static void draw_step(const Stage *stage, const ProgramSource *source, const Level *levels, int index,
                      const Target *risen)
{
    TargetShape shape = levels[index].color->shape, below = levels[index + 1].color->shape;
    Uniforms uniforms = stage_uniforms(stage);
    uniform_texture(&uniforms, "u_color", levels[index].color->color, SAMPLER_LINEAR);
    uniform_texture(&uniforms, "u_goal", levels[index].goal->color, SAMPLER_LINEAR);
    uniform_texture(&uniforms, "u_below", risen ? risen->color : 0, SAMPLER_LINEAR);
    uniform_float(&uniforms, "u_level", (float)index);
    uniform_vec2(&uniforms, "u_reach",
                 (vec2s){{0.75f * (1.0f / (float)below.width - 1.0f / (float)shape.width),
                          0.75f * (1.0f / (float)below.height - 1.0f / (float)shape.height)}});
    draw_fullscreen(stage->gpu, program_get(stage->gpu, source), &uniforms);
}

Target *mirror_blur(const Stage *behind, HalfSpace plane, float roughness, Target *picture)
{
    const View *view = &behind->world->canvas.view;
    vec2s stretch = stretch_of(view, glms_vec3(plane));
    int last = 0;
    while (last + 1 < MOST_LEVELS && MAX(view->width, view->height) >> (last + 1) >= LEAST_SIDE)
        last++;
    Level levels[MOST_LEVELS] = {{picture, measure(behind, plane, roughness, picture, last)}};
    for (int i = 1; i <= last; i++) {
        TargetShape size = {.width = (int)ceilf((float)view->width / fmaxf(ldexpf(stretch.x, i), 1)),
                            .height = (int)ceilf((float)view->height / fmaxf(ldexpf(stretch.y, i), 1))};
        levels[i] = (Level){start_target(behind, size, GL_RGBA16F), start_target(behind, size, GL_R16F)};
        target_bind_together(behind->gpu, (Target *const[]){levels[i].color, levels[i].goal}, 2,
                             levels[i].color);
        draw_step(behind, &SINK, levels, i - 1, NULL);
    }
    Target *risen = levels[last].color;
    for (int i = last - 1; i >= 0; i--) {
        Target *sum = start_target(behind, levels[i].color->shape, GL_RGBA16F);
        target_bind(sum);
        draw_step(behind, &RISE, levels, i, risen);
        if (i + 1 < last)
            target_release(risen);
        risen = sum;
    }
    for (int i = 0; i <= last; i++) {
        target_release(levels[i].color == risen ? NULL : levels[i].color);
        target_release(levels[i].goal);
    }
    return risen;
}

void mirror_blur_want_programs(const Stage *behind, WantedPrograms *wanted)
{
    geometry_want_programs(behind, &DEPTH, wanted);
    const ProgramSource *sources[] = {&MEASURE, &SINK, &RISE};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        programs_want(behind, sources[i], SMALL_PROGRAM_COST, wanted);
}
