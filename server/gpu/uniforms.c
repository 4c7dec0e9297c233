#include "gpu/uniforms.h"

#include <string.h>

#include "gpu/glsl_types.h"

static Uniform *add(Uniforms *uniforms, const char *name)
{
    Uniform *uniform = LIST_PUSH(uniforms->arena, &uniforms->list);
    uniform->name = arena_copy(uniforms->arena, name, strlen(name));
    return uniform;
}

void uniform_numbers(Uniforms *uniforms, const char *name, const float *numbers, size_t count)
{
    Uniform *uniform = add(uniforms, name);
    uniform->numbers = arena_copy(uniforms->arena, numbers, count * sizeof *numbers);
    uniform->count = count;
}

void uniform_ints(Uniforms *uniforms, const char *name, const int *numbers, size_t count)
{
    Uniform *uniform = add(uniforms, name);
    uniform->numbers = arena_copy(uniforms->arena, numbers, count * sizeof *numbers);
    uniform->count = count;
}

void uniform_int(Uniforms *uniforms, const char *name, int value)
{
    uniform_ints(uniforms, name, &value, 1);
}

void uniform_float(Uniforms *uniforms, const char *name, float value)
{
    uniform_numbers(uniforms, name, &value, 1);
}

void uniform_vec2(Uniforms *uniforms, const char *name, vec2s value)
{
    uniform_numbers(uniforms, name, value.raw, 2);
}

void uniform_vec3(Uniforms *uniforms, const char *name, vec3s value)
{
    uniform_numbers(uniforms, name, value.raw, 3);
}

void uniform_vec4(Uniforms *uniforms, const char *name, vec4s value)
{
    uniform_numbers(uniforms, name, value.raw, 4);
}

void uniform_mat3(Uniforms *uniforms, const char *name, const mat3s *value)
{
    uniform_numbers(uniforms, name, (const float *)value, 9);
}

void uniform_mat4(Uniforms *uniforms, const char *name, const mat4s *value)
{
    uniform_numbers(uniforms, name, (const float *)value, 16);
}

void uniform_texture_at(Uniforms *uniforms, const char *name, const GLuint *texture, Sampler sampler)
{
    Uniform *uniform = add(uniforms, name);
    uniform->numbers = texture;
    uniform->sampler = sampler;
}

void uniform_texture(Uniforms *uniforms, const char *name, GLuint texture, Sampler sampler)
{
    uniform_texture_at(uniforms, name, arena_copy(uniforms->arena, &texture, sizeof texture), sampler);
}

void uniforms_add(Uniforms *uniforms, const Uniforms *more)
{
    for (size_t i = 0; more && i < more->list.count; i++)
        *LIST_PUSH(uniforms->arena, &uniforms->list) = more->list.items[i];
}

static GLuint create_sampler(Sampler sampler, bool compares)
{
    static const GLint wraps[] = {
        [WRAP_REPEAT] = GL_REPEAT, [WRAP_CLAMP] = GL_CLAMP_TO_EDGE, [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    static const GLint minify[][2] = {
        [MIPMAP_LINEAR] = {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
        [MIPMAP_NEAREST] = {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
        [MIPMAP_NONE] = {GL_LINEAR, GL_NEAREST},
    };
    GLuint name;
    glGenSamplers(1, &name);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_S, wraps[sampler.wrap_u]);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_T, wraps[sampler.wrap_v]);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, sampler.magnify_nearest ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, minify[sampler.mipmap][sampler.minify_nearest]);
    if (compares)
        glSamplerParameteri(name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    return name;
}

static size_t sampler_index(Sampler sampler)
{
    size_t modes = (sampler.wrap_u * 3 + sampler.wrap_v) * 3 + sampler.mipmap;
    return modes * 4 + (sampler.magnify_nearest ? 2 : 0) + sampler.minify_nearest;
}

static void bind_texture(Gpu *gpu, const ProgramInput *input, GLuint texture, Sampler sampler)
{
    bool compares = input->type == GL_SAMPLER_2D_SHADOW;
    GLuint *kept = &gpu->samplers[compares][sampler_index(sampler)];
    if (!*kept)
        *kept = create_sampler(sampler, compares);
    glActiveTexture(GL_TEXTURE0 + input->unit);
    glBindTexture(glsl_type(input->type)->texture_kind, texture);
    glBindSampler(input->unit, *kept);
    glActiveTexture(GL_TEXTURE0);
}

static void set_numbers(const ProgramInput *input, const Uniform *uniform)
{
    GLsizei length =
        (GLsizei)MIN(uniform->count / glsl_type(input->type)->numbers, (size_t)MAX(input->length, 1));
    switch (input->type) {
    case GL_INT:
        glUniform1iv(input->location, length, uniform->numbers);
        break;
    case GL_INT_VEC2:
        glUniform2iv(input->location, length, uniform->numbers);
        break;
    case GL_FLOAT:
        glUniform1fv(input->location, length, uniform->numbers);
        break;
    case GL_FLOAT_VEC2:
        glUniform2fv(input->location, length, uniform->numbers);
        break;
    case GL_FLOAT_VEC3:
        glUniform3fv(input->location, length, uniform->numbers);
        break;
    case GL_FLOAT_VEC4:
        glUniform4fv(input->location, length, uniform->numbers);
        break;
    case GL_FLOAT_MAT2:
        glUniformMatrix2fv(input->location, length, GL_FALSE, uniform->numbers);
        break;
    case GL_FLOAT_MAT3x2:
        glUniformMatrix3x2fv(input->location, length, GL_FALSE, uniform->numbers);
        break;
    case GL_FLOAT_MAT3:
        glUniformMatrix3fv(input->location, length, GL_FALSE, uniform->numbers);
        break;
    default:
        glUniformMatrix4fv(input->location, length, GL_FALSE, uniform->numbers);
    }
}

static const Uniform *find_last(const char *name, const Uniforms *const *lists, size_t count)
{
    while (count-- > 0) {
        for (size_t i = lists[count] ? lists[count]->list.count : 0; i-- > 0;)
            if (strcmp(lists[count]->list.items[i].name, name) == 0)
                return &lists[count]->list.items[i];
    }
    return NULL;
}

void uniforms_apply(Gpu *gpu, const Program *program, const Uniforms *const *lists, size_t count)
{
    glUseProgram(program->name);
    for (size_t i = 0; i < program->inputs.count; i++) {
        const ProgramInput *input = &program->inputs.items[i];
        const Uniform *uniform = find_last(input->name, lists, count);
        if (input->unit)
            bind_texture(gpu, input, uniform ? *(const GLuint *)uniform->numbers : 0,
                         uniform ? uniform->sampler : SAMPLER_NEAREST);
        else if (uniform && glsl_type(input->type))
            set_numbers(input, uniform);
        if (!uniform && !program->has_users_code)
            problem_fail(&gpu->faults, STATUS_INTERNAL, "%s is drawn without %s", program->label,
                         input->name);
    }
}
