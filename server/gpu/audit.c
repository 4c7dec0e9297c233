#include "gpu/audit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
static const bool is_auditing = true;
#else
static const bool is_auditing = false;
#endif

enum { MOST_LOCATIONS = 4096 };

static struct {
    GLuint program;
    const char *name;
    bool is_set[MOST_LOCATIONS];
} current;

void audit_program(GLuint program, const char *name)
{
    if (!is_auditing)
        return;
    memset(&current, 0, sizeof current);
    current.program = program;
    current.name = name;
}

void audit_uniform(GLint location)
{
    if (is_auditing && location >= 0 && location < MOST_LOCATIONS)
        current.is_set[location] = true;
}

void audit_draw(void)
{
    if (!is_auditing)
        return;
    GLint count;
    glGetProgramiv(current.program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint i = 0; i < count; i++) {
        char name[256];
        glGetActiveUniform(current.program, (GLuint)i, sizeof name, NULL, &(GLint){0}, &(GLenum){0}, name);
        GLint location = glGetUniformLocation(current.program, name);
        if (location >= 0 && location < MOST_LOCATIONS && !current.is_set[location]) {
            fprintf(stderr, "blitd: %s is drawn without setting %s\n", current.name, name);
            abort();
        }
    }
}

void audit_target(const Target *target)
{
    if (!is_auditing)
        return;
    static unsigned round;
    float value = (float)(++round * 5 % 11) / 10;
    GLint bound;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->framebuffer);
    if (target->shape.color == GL_R32UI || target->shape.color == GL_RG32UI)
        glClearBufferuiv(GL_COLOR, 0, (const GLuint[]){round * 0x9e3779b9U, round, 0, 0});
    else
        glClearBufferfv(GL_COLOR, 0, (const float[]){value, 1 - value, value, 1 - value});
    glClearBufferfi(GL_DEPTH_STENCIL, 0, value, (GLint)(round * 37 % 256));
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)bound);
}
