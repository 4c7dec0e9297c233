#include <math.h>
#include <string.h>

#include "effects/user_pass.h"

typedef struct {
    Origin origin;
    const char *name, *source;
    float scale;
} ShaderPass;

typedef struct {
    Origin origin;
    const char *source;
    UserUniformList uniforms;
    LIST_OF(ShaderPass) passes;
} Shader;

// Any other built-in name is hidden by a uniform or a pass that has it.
static const char TAKEN[] =
    "resolution time scene_color scene_depth world_position effect main mainImage iResolution iTime";

static const Field pass_fields[] = {
    {FIELD(ShaderPass, name, FIELD_STRING), .required = true,
     .help = "Later passes, and the effect's `source`, read the result as a `sampler2D` of this name."},
    {FIELD(ShaderPass, source, FIELD_STRING), .required = true,
     .help = "GLSL as in the effect's `source`. What it returns is kept as it is, in 32-bit floats."},
    {FIELD(ShaderPass, scale, FIELD_NUMBER), "1", ABOVE(0, 4),
     .help = "Its size, as a share of the frame's."},
};

static void check_pass(const void *object, Problem *problem)
{
    const ShaderPass *pass = object;
    user_name_check(pass->name, TAKEN, key_place(&pass->origin, "name", problem));
    limit_allows(LIMIT_SHADER_SOURCE, strlen(pass->source), key_place(&pass->origin, "source", problem));
}

static const FieldTable pass_table = {"shader_pass", "A picture that a shader draws for its own later use.",
                                      FIELDS(ShaderPass, pass_fields), .limit = &limits[LIMIT_EFFECTS],
                                      .check = check_pass};

static const Field fields[] = {
    {FIELD(Shader, source, FIELD_STRING), .required = true,
     .help = "GLSL ES 3.00 that defines `vec4 effect(vec4 color, vec2 uv)`, or Shadertoy's `mainImage`."},
    {FIELD(Shader, uniforms, FIELD_UNIFORMS),
     .help = "Values by name, which the server declares: a number, a vector, a matrix, a colour string (a "
             "linear `vec4`), `{\"array\"}` or `{\"image\"}` (a `sampler2D`)."},
    {FIELD(Shader, passes, FIELD_LIST), .table = &pass_table,
     .help = "Drawn in order before `source`, with the same uniforms."},
};

static bool is_named_earlier(const Shader *shader, const ShaderPass *pass)
{
    for (size_t i = 0; i < shader->uniforms.count; i++)
        if (strcmp(shader->uniforms.items[i].name, pass->name) == 0)
            return true;
    for (const ShaderPass *earlier = shader->passes.items; earlier < pass; earlier++)
        if (earlier->name && strcmp(earlier->name, pass->name) == 0)
            return true;
    return false;
}

static void check(const void *settings, Problem *problem)
{
    const Shader *shader = settings;
    limit_allows(LIMIT_SHADER_SOURCE, strlen(shader->source), key_place(&shader->origin, "source", problem));
    user_uniforms_check(shader->uniforms, TAKEN, key_place(&shader->origin, "uniforms", problem));
    for (size_t i = 0; i < shader->passes.count; i++) {
        const ShaderPass *pass = &shader->passes.items[i];
        if (pass->name && is_named_earlier(shader, pass))
            place_fail(key_place(&pass->origin, "name", problem),
                       "a uniform or an earlier pass has this name");
    }
}

static const FieldTable table = {"shader", "Runs your own GLSL on each pixel.", FIELDS(Shader, fields),
                                 .check = check};

static PictureGrid scaled_grid(const EffectScene *scene, float scale)
{
    int width = (int)MAX(roundf(scene->width * scale), 1),
        height = (int)MAX(roundf(scene->height * scale), 1);
    return (PictureGrid){width, height,
                         .texel = {{(float)scene->width / width, (float)scene->height / height}}};
}

static void plan_shader(EffectPlan *plan, const void *settings)
{
    const Shader *shader = settings;
    if (!plan->scene->allow_shaders) {
        place_fail(plan_place(plan, "type"), "custom shaders are turned off on this server (--no-shaders)");
        return;
    }
    UserInputs inputs = user_inputs(plan, shader->uniforms);
    for (size_t i = 0; i < shader->passes.count; i++) {
        const ShaderPass *pass = &shader->passes.items[i];
        PictureGrid grid = scaled_grid(plan->scene, pass->scale);
        limit_allows_image(grid.width, grid.height, key_place(&pass->origin, "scale", plan->problem));
        plan_user_pass(&inputs, pass->source, key_place(&pass->origin, "source", plan->problem), grid,
                       pass->name);
    }
    UserPicture result =
        plan_user_pass(&inputs, shader->source, plan_place(plan, "source"), plan_grid(plan, 1), NULL);
    pass_read_texels(plan->apply, "picture", result.picture);
    plan_switch(plan, "is_shadertoy", result.is_shadertoy);
    plan_switch(plan, "is_opaque", result.is_shadertoy && plan->scene->is_opaque);
}

const EffectDescriptor shader_effect = {
    .type = "shader",
    .settings = &table,
    .example = "{\"source\": \"vec4 effect(vec4 color, vec2 uv) { return scene_color(uv + vec2(sway * "
               "sin(uv.y * 40.0 + time), 0.0)); }\", \"uniforms\": {\"sway\": 0.01}}",
    .plan = plan_shader,
};
