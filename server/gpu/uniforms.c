// Setting the current program's uniforms and textures.
#include "gpu/program.h"

// The last of Gpu.samplers compares depth; the others are indexed by sampler_index().
#define SHADOW_SAMPLER (COUNT_OF(((Gpu *)NULL)->samplers) - 1)

void uniform_int(const char *name, int value)
{
    glUniform1i(uniform_location(name), value);
}

void uniform_float(const char *name, float value)
{
    glUniform1f(uniform_location(name), value);
}

void uniform_vec2(const char *name, vec2s value)
{
    glUniform2fv(uniform_location(name), 1, value.raw);
}

void uniform_vec3(const char *name, vec3s value)
{
    glUniform3fv(uniform_location(name), 1, value.raw);
}

void uniform_vec4(const char *name, vec4s value)
{
    glUniform4fv(uniform_location(name), 1, value.raw);
}

void uniform_mat3(const char *name, const mat3s *value)
{
    glUniformMatrix3fv(uniform_location(name), 1, GL_FALSE, (const float *)value);
}

void uniform_mat4(const char *name, const mat4s *value)
{
    glUniformMatrix4fv(uniform_location(name), 1, GL_FALSE, (const float *)value);
}

static GLuint create_sampler(Sampler sampler)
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
    return name;
}

static size_t sampler_index(Sampler sampler)
{
    size_t modes = (sampler.wrap_u * 3 + sampler.wrap_v) * 3 + sampler.mipmap;
    return modes * 4 + (sampler.magnify_nearest ? 2 : 0) + sampler.minify_nearest;
}

// Unit 0 is never given out and always active, so making a texture cannot unbind one in use.
static void bind_to_next_unit(Gpu *gpu, const char *name, GLenum kind, GLuint texture, GLuint sampler)
{
    GLint location = uniform_location(name);
    if (location < 0)
        return;
    int unit = ++gpu->next_texture_unit;
    glUniform1i(location, unit);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, texture);
    glBindSampler(unit, sampler);
    glActiveTexture(GL_TEXTURE0);
}

void uniform_texture_of_kind(Gpu *gpu, const char *name, GLenum kind, GLuint texture, Sampler sampler)
{
    GLuint *kept = &gpu->samplers[sampler_index(sampler)];
    if (!*kept)
        *kept = create_sampler(sampler);
    bind_to_next_unit(gpu, name, kind, texture, *kept);
}

void uniform_texture(Gpu *gpu, const char *name, GLuint texture, Sampler sampler)
{
    uniform_texture_of_kind(gpu, name, GL_TEXTURE_2D, texture, sampler);
}

void uniform_shadow_texture(Gpu *gpu, const char *name, GLuint texture)
{
    GLuint *kept = &gpu->samplers[SHADOW_SAMPLER];
    if (!*kept) {
        *kept = create_sampler(SAMPLER_LINEAR);
        glSamplerParameteri(*kept, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glSamplerParameteri(*kept, GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL);
    }
    bind_to_next_unit(gpu, name, GL_TEXTURE_2D, texture, *kept);
}
