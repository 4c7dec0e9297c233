#include "gpu/carried.h"

#include <ctype.h>
#include <string.h>

enum { OWN_VARYINGS = 8, MOST_CARRIED = 64 }; // vectors that surface.vert may need; uniforms

typedef struct {
    GLenum code;
    const char *name;
    int numbers;
} Type;

static const Type TYPES[] = {
    {GL_FLOAT, "float", 1},         {GL_FLOAT_VEC2, "vec2", 2},
    {GL_FLOAT_VEC3, "vec3", 3},     {GL_FLOAT_VEC4, "vec4", 4},
    {GL_FLOAT_MAT3x2, "mat3x2", 6}, {GL_FLOAT_MAT3, "mat3", 9},
    {GL_FLOAT_MAT4, "mat4", 16},    {GL_INT, "int", 1},
    {GL_INT_VEC2, "ivec2", 2},
};

typedef struct {
    char name[64];
    const Type *type;
    int length; // of an array; else 0
} Uniform;

// False unless it is of a type that can be carried, and only the fragment shader reads it.
static bool describe(GLuint program, GLuint index, Uniform *uniform)
{
    static const GLenum questions[] = {GL_TYPE, GL_ARRAY_SIZE, GL_REFERENCED_BY_VERTEX_SHADER};
    GLint answers[COUNT_OF(questions)];
    glGetProgramResourceiv(program, GL_UNIFORM, index, COUNT_OF(questions), questions, COUNT_OF(answers),
                           NULL, answers);
    *uniform = (Uniform){0};
    glGetProgramResourceName(program, GL_UNIFORM, index, sizeof uniform->name, NULL, uniform->name);
    char *bracket = strchr(uniform->name, '[');
    if (bracket) {
        *bracket = 0;
        uniform->length = answers[1];
    }
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        uniform->type = TYPES[i].code == (GLenum)answers[0] ? &TYPES[i] : uniform->type;
    return uniform->type && !answers[2];
}

static size_t choose(GLuint program, Uniform *chosen)
{
    GLint vectors, active;
    glGetIntegerv(GL_MAX_VARYING_VECTORS, &vectors);
    glGetProgramInterfaceiv(program, GL_UNIFORM, GL_ACTIVE_RESOURCES, &active);
    int room = 4 * (vectors - OWN_VARYINGS);
    size_t count = 0;
    for (GLint i = 0; i < active && count < MOST_CARRIED; i++) {
        Uniform *uniform = &chosen[count];
        int numbers =
            describe(program, (GLuint)i, uniform) ? uniform->type->numbers * MAX(uniform->length, 1) : 0;
        if (numbers > 0 && numbers <= room) {
            room -= numbers;
            count++;
        }
    }
    return count;
}

static void declare(Buffer *text, const char *qualifier, const char *prefix, const Uniform *uniform)
{
    buffer_printf(text, "%s %s %s%s", qualifier, uniform->type->name, prefix, uniform->name);
    if (uniform->length)
        buffer_printf(text, "[%d]", uniform->length);
    buffer_append_text(text, ";\n");
}

static bool declares(const char *line, const char *name)
{
    if (strncmp(line, "uniform ", strlen("uniform ")) != 0)
        return false;
    const char *end = line + strcspn(line, ";\n");
    size_t length = strlen(name);
    for (const char *at = line; (at = memmem(at, (size_t)(end - at), name, length)); at += length)
        if (at[-1] == ' ' && !isalnum((unsigned char)at[length]) && at[length] != '_')
            return true;
    return false;
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return end + (*end != 0);
}

static bool any_line_declares(const char *text, const char *name)
{
    while (*text && !declares(text, name))
        text = next_line(text);
    return *text;
}

// All of it stays under whatever #if the declaration is, which now declares a name that nothing reads.
static Buffer receiving(const char *fragment, const Uniform *uniforms, size_t count)
{
    Buffer text = {0}, after = {0};
    for (const char *line = fragment; *line; line = next_line(line)) {
        for (const Uniform *uniform = uniforms; uniform < uniforms + count; uniform++) {
            const char *name = uniform->name;
            if (!declares(line, name))
                continue;
            buffer_printf(&text, "#define %s unread_%s\n", name, name);
            buffer_printf(&after, "#undef %s\n#define %s carried_%s\n", name, name, name);
            declare(&after, "flat in", "carried_", uniform);
        }
        buffer_printf(&text, "%.*s%s", (int)(next_line(line) - line), line, buffer_text(&after));
        buffer_clear(&after);
    }
    buffer_free(&after);
    return text;
}

static Buffer sending(const char *vertex, const Uniform *uniforms, size_t count)
{
    Buffer text = {0};
    const char *after_version = next_line(vertex);
    buffer_printf(&text, "%.*s#define main own_main\n%s#undef main\n", (int)(after_version - vertex), vertex,
                  after_version);
    for (size_t i = 0; i < count; i++) {
        if (!any_line_declares(vertex, uniforms[i].name)) // the defines go before both shaders
            declare(&text, "uniform", "", &uniforms[i]);
        declare(&text, "flat out", "carried_", &uniforms[i]);
    }
    buffer_append_text(&text, "void main()\n{\n    own_main();\n");
    for (size_t i = 0; i < count; i++)
        buffer_printf(&text, "    carried_%s = %s;\n", uniforms[i].name, uniforms[i].name);
    buffer_append_text(&text, "}\n");
    return text;
}

static void replace(Buffer *text, Buffer with)
{
    buffer_free(text);
    *text = with;
}

bool carry_uniforms(GLuint program, Buffer *vertex, Buffer *fragment)
{
    Uniform uniforms[MOST_CARRIED];
    size_t count = choose(program, uniforms);
    replace(vertex, sending(buffer_text(vertex), uniforms, count));
    replace(fragment, receiving(buffer_text(fragment), uniforms, count));
    return count > 0;
}
