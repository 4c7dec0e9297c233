#include "gpu/shader_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "gpu/glsl_types.h"

// llvmpipe's mediump really is 16 bits, so nothing is left at a lower default.
static const char PRECISION[] = "precision highp float;\n"
                                "precision highp int;\n"
                                "precision highp sampler2D;\n"
                                "precision highp isampler2D;\n"
                                "precision highp usampler2D;\n"
                                "precision highp sampler3D;\n"
                                "precision highp samplerCube;\n"
                                "precision highp sampler2DArray;\n"
                                "precision highp sampler2DShadow;\n";

typedef struct {
    const ProgramSource *source;
    ForwardedUniforms forwarded;
    bool is_fragment;
    Buffer *text;
    Arena arena;
    LIST_OF(const EmbeddedFile *) included;
} Assembly;

static void append_expanded(Assembly *assembly, const char *code);

static void append_file(Assembly *assembly, const char *name, size_t length)
{
    const char *path = arena_printf(&assembly->arena, "shaders/%.*s", (int)length, name);
    const EmbeddedFile *file = embedded_find(path);
    if (!file) {
        fprintf(stderr, "blitd: %s is not built in\n", path);
        abort();
    }
    for (size_t i = 0; i < assembly->included.count; i++)
        if (assembly->included.items[i] == file)
            return;
    *LIST_PUSH(&assembly->arena, &assembly->included) = file;
    append_expanded(assembly, file->start);
}

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool is_forwarded(const Assembly *assembly, const char *name, size_t length)
{
    for (size_t i = 0; i < assembly->forwarded.inputs.count; i++) {
        const char *other = assembly->forwarded.inputs.items[i]->name;
        if (strncmp(other, name, length) == 0 && !other[length])
            return true;
    }
    return false;
}

// Like an #include, a line `uniform TYPE NAME, NAME[LENGTH];` is ours to place. `rest` starts at its type.
static void append_uniforms(Assembly *assembly, const char *rest)
{
    const char *first_end = rest + strcspn(rest, "[,;"),
               *name = memrchr(rest, ' ', (size_t)(first_end - rest));
    int type_length = (int)(name - rest);
    while (*name != ';') {
        name += strspn(name, ", ");
        int length = (int)strcspn(name, "[,;"), with_size = (int)strcspn(name, ",;");
        if (!is_forwarded(assembly, name, (size_t)length))
            buffer_printf(assembly->text, "uniform %.*s %.*s; ", type_length, rest, with_size, name);
        else if (assembly->is_fragment)
            buffer_printf(assembly->text, "%.*s copy_of_%.*s;\n#define %.*s copy_of_%.*s\n", type_length,
                          rest, with_size, name, length, name, length, name);
        name += with_size;
    }
}

static void append_expanded(Assembly *assembly, const char *code)
{
    const ProgramSource *source = assembly->source;
    for (const char *line = code; line && *line;) {
        const char *end = strchrnul(line, '\n');
        const char *name = after_prefix(line, "#include \""), *uniforms = after_prefix(line, "uniform ");
        if (name)
            append_file(assembly, name, strcspn(name, "\""));
        else if (after_prefix(line, "#include <generated>"))
            append_expanded(assembly, source->generated);
        else if (after_prefix(line, "#include <verbatim>"))
            buffer_append_text(assembly->text, source->verbatim ? source->verbatim : "");
        else if (uniforms && assembly->forwarded.numbers)
            append_uniforms(assembly, uniforms);
        else
            buffer_append(assembly->text, line, (size_t)(end - line));
        buffer_append_text(assembly->text, "\n");
        line = *end ? end + 1 : end;
    }
}

static void append_version(const ProgramSource *source, const char *extensions, Buffer *text)
{
    if (source->is_es_300)
        buffer_append_text(text, "#version 300 es\n");
    else
        buffer_printf(text, "#version 310 es\n%sprecision highp sampler2DMS;\n", extensions);
    buffer_append_text(text, PRECISION);
}

// One number of a uniform, as GLSL names it.
static const char *number_of(const ProgramInput *input, int number, Arena *arena)
{
    const GlslType *type = glsl_type(input->type);
    const char *name = input->name;
    if (input->length)
        name = arena_printf(arena, "%s[%d]", name, number / type->numbers);
    if (type->rows < type->numbers)
        name = arena_printf(arena, "%s[%d]", name, number % type->numbers / type->rows);
    return type->rows > 1 ? arena_printf(arena, "%s[%d]", name, number % type->rows) : name;
}

// Declares the varyings, and gives the statements that fill them, or that fill the fragment shader's copies.
static const char *append_varyings(Assembly *assembly)
{
    Buffer statements = {0};
    int varying = 0;
    for (size_t i = 0; i < assembly->forwarded.inputs.count; i++) {
        const ProgramInput *input = assembly->forwarded.inputs.items[i];
        for (int number = 0; number < program_input_numbers(input); number++, varying++) {
            const char *name = number_of(input, number, &assembly->arena);
            bool is_sent = varying < assembly->forwarded.numbers;
            if (is_sent)
                buffer_printf(assembly->text, "flat %s %s forwarded%d;\n",
                              assembly->is_fragment ? "in" : "out",
                              glsl_type(input->type)->is_integer ? "int" : "float", varying);
            if (assembly->is_fragment)
                buffer_printf(&statements, " copy_of_%s = %s;", name,
                              is_sent ? arena_printf(&assembly->arena, "forwarded%d", varying) : name);
            else if (is_sent)
                buffer_printf(&statements, " forwarded%d = %s;", varying, name);
        }
    }
    const char *text = arena_printf(&assembly->arena, "%s", buffer_text(&statements));
    buffer_free(&statements);
    return text;
}

// The file's main() is called from one that forwards the uniforms first.
static void append_shader(Assembly *assembly, const char *file)
{
    Buffer *text = assembly->text;
    const char *forwarding = append_varyings(assembly);
    if (*forwarding)
        buffer_append_text(text, "#define main own_main\n");
    append_expanded(assembly, assembly->source->defines);
    append_file(assembly, file, strlen(file));
    for (size_t i = 0; i < assembly->forwarded.inputs.count; i++) {
        const ProgramInput *input = assembly->forwarded.inputs.items[i];
        buffer_printf(text, "#undef %s\nuniform %s %s%s;\n", input->name, glsl_type(input->type)->name,
                      input->name,
                      input->length ? arena_printf(&assembly->arena, "[%d]", input->length) : "");
    }
    if (*forwarding)
        buffer_printf(text, "#undef main\nvoid main() {%s own_main(); }\n", forwarding);
    arena_free(&assembly->arena);
}

void shader_text_vertex(const ProgramSource *source, ForwardedUniforms forwarded, Buffer *text)
{
    append_version(source, "", text);
    append_shader(&(Assembly){.source = source, .forwarded = forwarded, .text = text},
                  source->vertex ? source->vertex : "common/fullscreen.vert");
}

void shader_text_fragment(const Gpu *gpu, const ProgramSource *source, ForwardedUniforms forwarded,
                          Buffer *text)
{
    append_version(source, "#extension GL_OES_sample_variables : require\n", text);
    if (gpu->is_software)
        buffer_append_text(text, "#define SOFTWARE_RENDERER\n");
    append_shader(&(Assembly){.source = source, .forwarded = forwarded, .is_fragment = true, .text = text},
                  source->fragment);
}
