#include "effects/user_pass.h"

#include <cglm/struct.h>
#include <string.h>

#include "base/embedded.h"

enum { MOST_PICTURES = 13 }; // of GLES's guaranteed 16, the frame, its depth and its normals take one each
enum { CHANNELS = 4 };       // Shadertoy's

// One of the user's programs while it is planned.
typedef struct {
    EffectPlan *plan;
    const UserGlsl *glsl;
    bool is_shadertoy;
    LIST_OF(PassInput) pictures; // of the user's naming
    vec3s channel_sizes[CHANNELS];
    float channel_times[CHANNELS];
} UserProgram;

UserInputs user_inputs(EffectPlan *plan, UserUniformList uniforms)
{
    UserInputs inputs = {.plan = plan};
    for (size_t i = 0; i < uniforms.count; i++)
        *LIST_PUSH(plan->arena, &inputs.uniforms) = uniforms.items[i];
    return inputs;
}

// Shadertoy's iMouse is a vec4, and a place alone is a mouse with its button up. Code from there keeps that
// in blitd's own form, where any other source gets the vec2 that was given.
static UserUniformList uniforms_for(const UserInputs *inputs, const char *source, bool is_shadertoy)
{
    UserUniformList uniforms = {0};
    for (size_t i = 0; i < inputs->uniforms.count; i++) {
        UserUniform uniform = inputs->uniforms.items[i];
        if (uniform.components == 2 && strcmp(uniform.name, "iMouse") == 0 &&
            (is_shadertoy || user_source_use(source, uniform.name).is_vec4))
            uniform.components = 4;
        *LIST_PUSH(inputs->plan->arena, &uniforms) = uniform;
    }
    return uniforms;
}

static const Picture *converted(EffectPlan *plan, const char *function, const Picture *picture)
{
    EffectPass *pass = plan_pass(plan, function, picture->grid);
    pass->result->is_exact = picture->is_exact;
    pass->result->repeats = picture->repeats;
    pass_read_texels(pass, "picture", picture);
    return pass->result;
}

// Shadertoy's images are sRGB-encoded.
static const Picture *load_image(const UserProgram *program, const UserUniform *uniform)
{
    PictureKind kind = uniform->is_data        ? PICTURE_DATA
                       : program->is_shadertoy ? PICTURE_PHOTO
                                               : PICTURE_TEXTURE;
    Picture image = {.kind = kind, .asset = uniform->image, .is_exact = uniform->is_data, .repeats = true};
    return plan_picture(program->plan, image);
}

static void note_channel(UserProgram *program, const char *name, const Picture *picture)
{
    for (int i = 0; i < CHANNELS; i++) {
        if (strcmp(name, arena_printf(program->plan->arena, "iChannel%d", i)) == 0) {
            program->channel_sizes[i] = (vec3s){{picture->grid.width, picture->grid.height, 1}};
            program->channel_times[i] = picture->asset.reference ? 0 : program->plan->scene->time;
        }
    }
}

static void gather_pictures(UserProgram *program, const UserInputs *inputs)
{
    EffectPlan *plan = program->plan;
    note_channel(program, "iChannel0", plan->input);
    if (user_glsl_uses(program->glsl, "iChannel0"))
        *LIST_PUSH(plan->arena, &program->pictures) =
            (PassInput){.name = "iChannel0", .picture = converted(plan, "frame_channel", plan->input)};
    size_t first_pass = inputs->uniforms.count - inputs->passes.count;
    for (size_t i = 0; i < inputs->uniforms.count; i++) {
        const UserUniform *uniform = &inputs->uniforms.items[i];
        if (uniform->kind != UNIFORM_IMAGE)
            continue;
        UserPicture given = i < first_pass ? (UserPicture){load_image(program, uniform), false}
                                           : inputs->passes.items[i - first_pass];
        note_channel(program, uniform->name, given.picture);
        const char *name = user_glsl_name(plan->arena, uniform->name);
        if (!user_glsl_uses(program->glsl, name))
            continue;
        if (given.is_shadertoy != program->is_shadertoy)
            given.picture = converted(plan, "flip", given.picture);
        *LIST_PUSH(plan->arena, &program->pictures) = (PassInput){.name = name, .picture = given.picture};
    }
}

// The ray of a pixel is, from (u, v, 1): its start, plus its step times the view depth.
static void set_camera(EffectPass *pass, const EffectScene *scene)
{
    mat3s across = {.col = {glms_vec3_scale(scene->right, scene->width / scene->focal.x),
                            glms_vec3_scale(scene->up, -scene->height / scene->focal.y),
                            glms_vec3_sub(glms_vec3_scale(scene->up, scene->center.y / scene->focal.y),
                                          glms_vec3_scale(scene->right, scene->center.x / scene->focal.x))}};
    mat3s start = scene->orthographic ? across : GLMS_MAT3_ZERO,
          step = scene->orthographic ? GLMS_MAT3_ZERO : across;
    start.col[2] = glms_vec3_add(start.col[2], scene->eye);
    step.col[2] = glms_vec3_add(step.col[2], scene->forward);
    pass_mat3(pass, "blitd_ray_start", start);
    pass_mat3(pass, "blitd_ray_step", step);
    pass_float(pass, "blitd_far", scene->far);
    pass_vec3(pass, "camera_position", scene->eye);
}

static void set_built_ins(EffectPass *pass, const UserProgram *program)
{
    EffectPlan *plan = program->plan;
    const EffectScene *scene = plan->scene;
    PictureGrid grid = pass->result->grid;
    pass_read(pass, "blitd_frame", plan->input);
    if (user_glsl_uses(program->glsl, "scene_depth") || user_glsl_uses(program->glsl, "world_position"))
        pass_read(pass, "blitd_depth", plan_picture(plan, (Picture){.kind = PICTURE_DEPTH}));
    if (user_glsl_uses(program->glsl, "scene_normal"))
        pass_read(pass, "blitd_normals", plan_picture(plan, (Picture){.kind = PICTURE_NORMALS}));
    set_camera(pass, scene);
    if (!program->is_shadertoy) {
        pass_vec2(pass, "blitd_size", (vec2s){{grid.width, grid.height}});
        pass_vec2(pass, "resolution", (vec2s){{scene->width, scene->height}});
        pass_float(pass, "time", scene->time);
        return;
    }
    pass_vec3(pass, "iResolution", (vec3s){{grid.width, grid.height, 1}});
    pass_float(pass, "iTime", scene->time);
    pass_value(pass,
               (UniformValue){"iChannelResolution", 3, CHANNELS, (const float *)program->channel_sizes});
    pass_value(pass, (UniformValue){"iChannelTime", 1, CHANNELS, program->channel_times});
}

// A discarded pixel is not written, so the target is filled first with what such a pixel is to hold.
static EffectPass *add_pass(const UserProgram *program, PictureGrid grid, bool is_last)
{
    EffectPlan *plan = program->plan;
    if (!user_glsl_uses(program->glsl, "discard"))
        return plan_pass(plan, "main", grid);
    EffectPass *under = plan_pass(plan,
                                  is_last                 ? "discarded"
                                  : program->is_shadertoy ? "frame_channel"
                                                          : "frame",
                                  grid);
    pass_read_texels(under, "picture", plan->input);
    return plan_pass_over(plan, "main", under);
}

static const char *interface_of(Arena *arena, bool is_shadertoy)
{
    const char *form =
        is_shadertoy ? "shaders/effects/chain/user_shadertoy.glsl" : "shaders/effects/chain/user_effect.glsl";
    return arena_printf(arena, "%s%s", embedded_find("shaders/effects/chain/user_scene.glsl")->start,
                        embedded_find(form)->start);
}

static Picture *plan_program(const UserInputs *inputs, const char *source, Place place, PictureGrid grid,
                             bool is_shadertoy, bool is_last)
{
    EffectPlan *plan = inputs->plan;
    const char *interface = interface_of(plan->arena, is_shadertoy);
    UserUniformList uniforms = uniforms_for(inputs, source, is_shadertoy);
    UserGlsl *glsl = user_glsl_read(plan->arena, &(UserSource){source, interface, uniforms, place});
    if (!glsl)
        return NULL;
    if (!user_glsl_defines(glsl, is_shadertoy ? "mainImage" : "effect")) {
        place_fail(place, "must define \"vec4 effect(vec4 color, vec2 uv)\", or Shadertoy's \"mainImage\"");
        return NULL;
    }
    UserProgram program = {.plan = plan, .glsl = glsl, .is_shadertoy = is_shadertoy};
    gather_pictures(&program, inputs);
    if (program.pictures.count > MOST_PICTURES) {
        place_fail(place, "reads %zu images and passes, and a source may read up to %d",
                   program.pictures.count, MOST_PICTURES);
        return NULL;
    }

    EffectPass *pass = add_pass(&program, grid, is_last);
    pass->result->is_exact = !is_last;
    for (size_t i = 0; i < program.pictures.count; i++)
        pass_read(pass, program.pictures.items[i].name, program.pictures.items[i].picture);
    for (size_t i = 0; i < uniforms.count; i++)
        if (uniforms.items[i].kind != UNIFORM_IMAGE)
            pass_value(pass, user_uniform_value(plan->arena, &uniforms.items[i]));
    set_built_ins(pass, &program);
    UserCode code = {
        .declarations = arena_printf(plan->arena, "#define SHADERTOY %d\n#define IS_LAST %d\n%s",
                                     is_shadertoy, is_last, interface),
        .source = user_glsl_text(glsl, NULL),
        .glsl = glsl,
    };
    pass->user_code = arena_copy(plan->arena, &code, sizeof code);
    return pass->result;
}

UserPicture plan_user_pass(UserInputs *inputs, const char *source, Place place, PictureGrid grid,
                           const char *name)
{
    EffectPlan *plan = inputs->plan;
    bool is_shadertoy = user_source_use(source, "mainImage").occurs;
    const Picture *picture = plan_program(inputs, source, place, grid, is_shadertoy, !name);
    // After an error the input stands in, so that later sources are checked too.
    UserPicture result = {picture ? picture : plan->input, is_shadertoy};
    if (name) {
        *LIST_PUSH(plan->arena, &inputs->uniforms) = (UserUniform){.name = name, .kind = UNIFORM_IMAGE};
        *LIST_PUSH(plan->arena, &inputs->passes) = result;
    }
    return result;
}
