#include "gpu/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/audit.h"
#include "gpu/carried.h"
#include "gpu/shader_text.h"

enum { LOG_SIZE = 16 * 1024 };

static GLuint current_program;

static void attach_shader(GLuint program, GLenum stage, const char *text, Buffer *log)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        GLsizei length = 0;
        glGetShaderInfoLog(shader, LOG_SIZE, &length, (char *)buffer_reserve(log, LOG_SIZE));
        buffer_commit(log, (size_t)length);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint link_program(Buffer *vertex, Buffer *fragment, Buffer *log)
{
    size_t log_start = log->size;
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, buffer_text(vertex), log);
    attach_shader(program, GL_FRAGMENT_SHADER, buffer_text(fragment), log);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    GLuint shaders[2];
    glGetAttachedShaders(program, COUNT_OF(shaders), NULL, shaders);
    for (size_t i = 0; i < COUNT_OF(shaders); i++)
        glDetachShader(program, shaders[i]); // which frees its text and its syntax tree
    if (linked)
        return program;
    if (log->size == log_start) {
        GLsizei length = 0;
        glGetProgramInfoLog(program, LOG_SIZE, &length, (char *)buffer_reserve(log, LOG_SIZE));
        buffer_commit(log, (size_t)length);
    }
    glDeleteProgram(program);
    return 0;
}

static GLuint compile(const Gpu *gpu, const ProgramSource *source, Buffer *log)
{
    Buffer vertex = {0}, fragment = {0};
    shader_text(source, source->vertex ? source->vertex : "common/fullscreen.vert", &vertex);
    shader_text(source, source->fragment, &fragment);
    GLuint program = link_program(&vertex, &fragment, log);
    if (program && gpu->is_software && !source->verbatim && carry_uniforms(program, &vertex, &fragment)) {
        // A linker may pack varyings less tightly than was reckoned. The first program is as right, only
        // slower.
        GLuint carrying = link_program(&vertex, &fragment, log);
        glDeleteProgram(carrying ? program : 0);
        program = carrying ? carrying : program;
    }
    buffer_free(&vertex);
    buffer_free(&fragment);
    return program;
}

static void release_program(void *program)
{
    glDeleteProgram(*(GLuint *)program);
    free(program);
}

static Digest source_key(const ProgramSource *source)
{
    const char *parts[] = {source->vertex, source->fragment, source->defines, source->generated,
                           source->verbatim};
    Digest key = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        key = digest_with(key, parts[i], parts[i] ? strlen(parts[i]) + 1 : 0);
    return key;
}

bool program_try_use(Gpu *gpu, const ProgramSource *source, Buffer *log)
{
    Digest key = source_key(source);
    GLuint *program = cache_find(&gpu->programs, key);
    if (!program) {
        gpu->programs_compiled++;
        GLuint compiled = compile(gpu, source, log);
        if (!compiled)
            return false;
        program =
            cache_add(&gpu->programs, key, allocated(malloc(sizeof *program)), PROGRAM_SIZE, release_program);
        *program = compiled;
    }
    current_program = *program;
    glUseProgram(current_program);
    audit_program(current_program, source->fragment);
    gpu->next_texture_unit = 0;
    return true;
}

void program_use(Gpu *gpu, const ProgramSource *source)
{
    Buffer log = {0};
    if (!program_try_use(gpu, source, &log)) {
        fprintf(stderr, "blitd: %s does not compile:\n%s\n%s", source->fragment, buffer_text(&log),
                source->defines ? source->defines : "");
        abort();
    }
    buffer_free(&log);
}

GLint uniform_location(const char *name)
{
    GLint location = glGetUniformLocation(current_program, name);
    audit_uniform(location);
    return location;
}

void draw_fullscreen(void)
{
    audit_draw();
    glBindVertexArray(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
