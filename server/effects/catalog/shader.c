#include <cglm/struct.h>
#include <string.h>

#include "effects/glsl_text.h"
#include "effects/plan.h"

typedef struct {
    Origin origin;
    const char *source;
    UserUniformList uniforms;
} Shader;

// What blitd adds to the source is told from it by line numbers that no source reaches. `#line` could number
// the parts instead, but Mesa leaves that number out of some messages.
enum { UNIFORMS_LINE = 100000000, MAIN_LINE = 200000000 };

enum { MOST_UNIFORMS = 128, MOST_IMAGES = 12 }; // within what every GLES 3 device has

static const Field fields[] = {
    {FIELD(Shader, source, FIELD_STRING), .required = true,
     .help = "GLSL ES 3.00 that defines `vec4 effect(vec4 color, vec2 uv)`, or Shadertoy's `mainImage`."},
    {FIELD(Shader, uniforms, FIELD_UNIFORMS),
     .help = "Values by name, which the server declares: a number, a vector, a colour string (a linear "
             "`vec4`) or `{\"image\"}` (a `sampler2D`)."},
};

static void check_uniform(const UserUniform *uniform, Problem *problem)
{
    static const char *const taken[] = {"resolution",     "time",   "scene_color", "scene_depth",
                                        "world_position", "effect", "main",        "mainImage",
                                        "iResolution",    "iTime",  "iChannel0"};
    const char *name = uniform->name;
    if (!glsl_is_identifier(name) || strlen(name) > USER_UNIFORM_NAME_MAX)
        problem_at(problem, uniform->pointer,
                   "a uniform's name is up to %d letters, digits and underscores, and starts with no digit",
                   USER_UNIFORM_NAME_MAX);
    else if (strncasecmp(name, "gl_", 3) == 0 || strncasecmp(name, "blitd_", 6) == 0 || strstr(name, "__"))
        problem_at(problem, uniform->pointer,
                   "names that start with \"gl_\" or \"blitd_\", or hold \"__\", are reserved");
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        if (strcmp(name, taken[i]) == 0)
            problem_at(problem, uniform->pointer, "\"%s\" is built in; choose another name", name);
}

static void check(const void *settings, Problem *problem)
{
    const Shader *shader = settings;
    limit_allows(LIMIT_SHADER_SOURCE, strlen(shader->source), key_place(&shader->origin, "source", problem));
    size_t images = 0;
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        check_uniform(&shader->uniforms.items[i], problem);
        images += shader->uniforms.items[i].kind == UNIFORM_IMAGE;
    }
    if (shader->uniforms.count > MOST_UNIFORMS || images > MOST_IMAGES)
        place_fail(key_place(&shader->origin, "uniforms", problem),
                   "a shader takes up to %d uniforms, of which up to %d may be images", MOST_UNIFORMS,
                   MOST_IMAGES);
}

static const FieldTable table = {"shader", "Runs your own GLSL on each pixel.", FIELDS(Shader, fields),
                                 .check = check};

static void explain(EffectPlan *plan, const char *compiler_log)
{
    const Shader *shader = plan->effect->settings;
    Place source = plan_place(plan, "source");
    GlslErrorList errors = glsl_errors(plan->arena, compiler_log);
    for (const GlslError *error = errors.items; error < errors.items + errors.count; error++) {
        size_t uniform = (size_t)error->line - UNIFORMS_LINE;
        if (error->line >= UNIFORMS_LINE && uniform < shader->uniforms.count)
            problem_at(plan->problem, shader->uniforms.items[uniform].pointer,
                       "GLSL does not allow this name: %s", error->text);
        else if (error->line > 0 && error->line < UNIFORMS_LINE)
            place_fail(source, "line %d: %s", error->line, error->text);
        else if (error == errors.items) // after another error, it only follows from that one
            place_fail(source, "%s%s", error->line >= MAIN_LINE ? "at the end: " : "", error->text);
    }
}

// Shadertoy's pictures are sRGB-encoded, with straight alpha and the bottom row first.
static const Picture *as_channel(EffectPlan *plan, const Picture *picture)
{
    bool is_frame = picture == plan->input;
    EffectPass *pass = plan_pass(plan, is_frame ? "frame_channel" : "image_channel", picture->grid);
    pass_read(pass, "picture", picture);
    return pass->result;
}

static const Picture *image_of(EffectPlan *plan, const UserUniform *uniform, bool is_shadertoy)
{
    if (!is_shadertoy)
        return plan_picture(plan, (Picture){.kind = PICTURE_TEXTURE, .asset = uniform->image});
    return as_channel(plan, plan_picture(plan, (Picture){.kind = PICTURE_PHOTO, .asset = uniform->image}));
}

static const char *declare_uniforms(Arena *arena, UserUniformList uniforms, bool is_shadertoy)
{
    static const char *const vectors[] = {"float", "vec2", "vec3", "vec4"};
    Buffer glsl = {0};
    buffer_printf(&glsl, "#include \"effects/chain/%s.glsl\"\n#line %d\n",
                  is_shadertoy ? "user_shadertoy" : "user_effect", UNIFORMS_LINE);
    for (const UserUniform *uniform = uniforms.items; uniform < uniforms.items + uniforms.count; uniform++) {
        const char *type = uniform->kind == UNIFORM_IMAGE   ? "sampler2D"
                           : uniform->kind == UNIFORM_COLOR ? "vec4"
                                                            : vectors[uniform->components - 1];
        buffer_printf(&glsl, "uniform %s %s;\n", type, uniform->name);
    }
    const char *text = arena_copy(arena, glsl.data, glsl.size);
    buffer_free(&glsl);
    return text;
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
}

static EffectPass *plan_user_pass(EffectPlan *plan, UserUniformList uniforms, bool is_shadertoy)
{
    const EffectScene *scene = plan->scene;
    const Picture *channel = is_shadertoy ? as_channel(plan, plan->input) : NULL;
    const Picture **images = ARENA_NEW(plan->arena, const Picture *, uniforms.count);
    for (size_t i = 0; i < uniforms.count; i++)
        if (uniforms.items[i].kind == UNIFORM_IMAGE)
            images[i] = image_of(plan, &uniforms.items[i], is_shadertoy);

    EffectPass *pass = plan_pass(plan, "main", plan_grid(plan, 1));
    for (size_t i = 0; i < uniforms.count; i++) {
        const UserUniform *uniform = &uniforms.items[i];
        if (images[i])
            pass_read(pass, uniform->name, images[i]);
        else if (uniform->kind == UNIFORM_COLOR)
            pass_vec4(pass, uniform->name, color_linear(uniform->color));
        else
            pass_floats(pass, uniform->name, uniform->vector, uniform->components);
    }
    pass_read(pass, "blitd_frame", plan->input);
    pass_vec2(pass, "blitd_size", (vec2s){{scene->width, scene->height}});
    set_camera(pass, scene);
    if (is_shadertoy) {
        pass_read(pass, "iChannel0", channel);
        pass_vec3(pass, "iResolution", (vec3s){{scene->width, scene->height, 1}});
        pass_float(pass, "iTime", scene->time);
    } else {
        pass_vec2(pass, "resolution", (vec2s){{scene->width, scene->height}});
        pass_float(pass, "time", scene->time);
    }
    return pass;
}

static void plan_shader(EffectPlan *plan, const void *settings)
{
    const Shader *shader = settings;
    if (!plan->scene->allow_shaders) {
        place_fail(plan_place(plan, "type"), "custom shaders are turned off on this server (--no-shaders)");
        return;
    }
    const char *source = glsl_embeddable(plan->arena, shader->source);
    bool is_shadertoy = glsl_mentions(source, "mainImage");
    if (!is_shadertoy && !glsl_mentions(source, "effect")) {
        place_fail(plan_place(plan, "source"),
                   "must define \"vec4 effect(vec4 color, vec2 uv)\", or Shadertoy's \"mainImage\"");
        return;
    }
    EffectPass *pass = plan_user_pass(plan, shader->uniforms, is_shadertoy);
    if (glsl_mentions(source, "scene_depth") || glsl_mentions(source, "world_position"))
        pass_read(pass, "blitd_depth", plan_picture(plan, (Picture){.kind = PICTURE_DEPTH}));
    UserCode code = {
        .declarations = declare_uniforms(plan->arena, shader->uniforms, is_shadertoy),
        .source = arena_printf(plan->arena, "#line 1\n%s\n\n#line %d", source, MAIN_LINE),
        .explain = explain,
    };
    pass->user_code = arena_copy(plan->arena, &code, sizeof code);

    pass_read(plan->apply, "picture", pass->result);
    plan_switch(plan, "is_shadertoy", is_shadertoy);
    plan_switch(plan, "is_opaque", is_shadertoy && plan->scene->is_opaque);
}

const EffectDescriptor shader_effect = {
    .type = "shader",
    .settings = &table,
    .example = "{\"source\": \"vec4 effect(vec4 color, vec2 uv) { return scene_color(uv + vec2(sway * "
               "sin(uv.y * 40.0 + time), 0.0)); }\", \"uniforms\": {\"sway\": 0.01}}",
    .plan = plan_shader,
};
