#include "gpu/shader_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"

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

static void append_expanded(Assembly *assembly, const char *code)
{
    const ProgramSource *source = assembly->source;
    for (const char *line = code; line && *line;) {
        const char *end = strchrnul(line, '\n');
        const char *name = after_prefix(line, "#include \"");
        if (name)
            append_file(assembly, name, strcspn(name, "\""));
        else if (after_prefix(line, "#include <generated>"))
            append_expanded(assembly, source->generated);
        else if (after_prefix(line, "#include <verbatim>"))
            buffer_append_text(assembly->text, source->verbatim ? source->verbatim : "");
        else
            buffer_append(assembly->text, line, (size_t)(end - line));
        buffer_append_text(assembly->text, "\n");
        line = *end ? end + 1 : end;
    }
}

void shader_text(const ProgramSource *source, const char *file, Buffer *text)
{
    buffer_append_text(text, source->verbatim ? "#version 300 es\n"
                                              : "#version 310 es\nprecision highp sampler2DMS;\n");
    buffer_append_text(text, PRECISION);
    Assembly assembly = {.source = source, .text = text};
    append_expanded(&assembly, source->defines);
    append_file(&assembly, file, strlen(file));
    arena_free(&assembly.arena);
}
