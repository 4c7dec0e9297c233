#include "gpu/program.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/glsl_types.h"
#include "gpu/shader_text.h"

enum { LOG_SIZE = 16 * 1024 };

// What a log starts with when the shaders were right, and the two together are too much.
static const char LINKER[] = "linker: ";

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

static GLuint link_program(const Gpu *gpu, const ProgramSource *source, ForwardedUniforms forwarded,
                           Buffer *log)
{
    Buffer vertex = {0}, fragment = {0};
    shader_text_vertex(source, forwarded, &vertex);
    shader_text_fragment(gpu, source, forwarded, &fragment);
    size_t log_start = log->size;
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, buffer_text(&vertex), log);
    attach_shader(program, GL_FRAGMENT_SHADER, buffer_text(&fragment), log);
    buffer_free(&vertex);
    buffer_free(&fragment);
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
        buffer_append_text(log, LINKER);
        GLsizei length = 0;
        glGetProgramInfoLog(program, LOG_SIZE, &length, (char *)buffer_reserve(log, LOG_SIZE));
        buffer_commit(log, (size_t)length);
    }
    glDeleteProgram(program);
    return 0;
}

static ProgramInput read_input(Program *program, GLuint index)
{
    static const GLenum questions[] = {GL_NAME_LENGTH, GL_TYPE, GL_LOCATION, GL_ARRAY_SIZE,
                                       GL_REFERENCED_BY_VERTEX_SHADER};
    struct {
        GLint name_length, type, location, length, is_read_by_vertex_shader;
    } answers;
    glGetProgramResourceiv(program->name, GL_UNIFORM, index, COUNT_OF(questions), questions,
                           COUNT_OF(questions), NULL, (GLint *)&answers);
    char *name = ARENA_NEW(&program->arena, char, answers.name_length + 1);
    glGetProgramResourceName(program->name, GL_UNIFORM, index, answers.name_length + 1, NULL, name);
    char *bracket = strchr(name, '[');
    if (bracket)
        *bracket = 0;
    return (ProgramInput){.name = name,
                          .type = (GLenum)answers.type,
                          .location = answers.location,
                          .length = bracket ? answers.length : 0,
                          .is_read_by_vertex_shader = answers.is_read_by_vertex_shader};
}

// Each sampler keeps one texture unit. Unit 0 is no sampler's, so making a texture cannot unbind one in use.
static void assign_units(Program *program)
{
    int units = 0;
    for (ProgramInput *input = program->inputs.items; input < program->inputs.items + program->inputs.count;
         input++) {
        const GlslType *type = glsl_type(input->type);
        if (!type || !type->texture_kind)
            continue;
        input->unit = ++units;
        for (int i = 0; i < MAX(input->length, 1); i++)
            glProgramUniform1i(program->name, input->location + i, input->unit);
    }
}

static void release_program(void *value)
{
    Program *program = value;
    glDeleteProgram(program->name);
    arena_free(&program->arena);
    free(program);
}

static Program *build(const Gpu *gpu, const ProgramSource *source, ForwardedUniforms forwarded, Buffer *log)
{
    GLuint name = link_program(gpu, source, forwarded, log);
    if (!name)
        return NULL;
    Program *program = allocated(malloc(sizeof *program));
    *program = (Program){.name = name, .label = source->fragment, .has_users_code = source->verbatim};
    GLint count;
    glGetProgramInterfaceiv(name, GL_UNIFORM, GL_ACTIVE_RESOURCES, &count);
    program->inputs.items = ARENA_NEW(&program->arena, ProgramInput, count);
    for (GLint i = 0; i < count; i++)
        program->inputs.items[program->inputs.count++] = read_input(program, (GLuint)i);
    assign_units(program);
    return program;
}

int program_input_numbers(const ProgramInput *input)
{
    const GlslType *type = glsl_type(input->type);
    return type ? type->numbers * MAX(input->length, 1) : 0;
}

// In numbers. It must never be overrated: Mesa's linker can crash on too many varyings. Our vertex shaders
// hand on no more than their attributes hold, or one vector if they have none.
static int room_in_varyings(const Program *plain)
{
    GLint vectors, attributes;
    glGetIntegerv(GL_MAX_VARYING_VECTORS, &vectors);
    glGetProgramiv(plain->name, GL_ACTIVE_ATTRIBUTES, &attributes);
    int taken = 0;
    for (GLint i = 0; i < attributes; i++) {
        GLenum type;
        glGetActiveAttrib(plain->name, (GLuint)i, 0, NULL, &(GLint){0}, &type, NULL);
        taken += glsl_type(type) ? glsl_type(type)->numbers : 16;
    }
    return 4 * vectors - MAX(taken, 4);
}

// When room is short, what is least likely to be read should go without, since that costs nothing. Arrays of
// vec4 are tables with gaps, and a single uniform may serve only code that the compiler drops later.
static int forwarding_rank(const ProgramInput *input)
{
    return !input->length ? 1 : input->type == GL_FLOAT_VEC4 ? 2 : 0;
}

// Of the uniforms that only the fragment shader reads.
static ForwardedUniforms choose_forwarded(Program *plain)
{
    int room = room_in_varyings(plain);
    ForwardedUniforms forwarded = {0};
    for (int rank = 0; rank < 3; rank++) {
        for (size_t i = 0; i < plain->inputs.count && forwarded.numbers < room; i++) {
            const ProgramInput *input = &plain->inputs.items[i];
            int numbers = program_input_numbers(input);
            if (numbers == 0 || numbers > LONGEST_FORWARDED_ARRAY || input->is_read_by_vertex_shader ||
                forwarding_rank(input) != rank)
                continue;
            forwarded.numbers = MIN(forwarded.numbers + numbers, room);
            *LIST_PUSH(&plain->arena, &forwarded.inputs) = input;
        }
    }
    return forwarded;
}

static Program *compile(const Gpu *gpu, const ProgramSource *source, Buffer *log)
{
    Program *plain = build(gpu, source, (ForwardedUniforms){0}, log);
    if (!plain || !gpu->is_software || source->verbatim)
        return plain;
    ForwardedUniforms forwarded = choose_forwarded(plain);
    if (!forwarded.numbers)
        return plain;
    Program *faster = build(gpu, source, forwarded, log);
    if (!faster)
        return plain;
    release_program(plain);
    return faster;
}

Digest program_key(const ProgramSource *source)
{
    const char *parts[] = {source->vertex, source->fragment, source->defines, source->generated,
                           source->verbatim};
    Digest key = {{source->is_es_300}};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        key = digest_with(key, parts[i], parts[i] ? strlen(parts[i]) + 1 : 0);
    return key;
}

const Program *program_try(Gpu *gpu, const ProgramSource *source, Buffer *log)
{
    Digest key = program_key(source);
    Program *program = cache_find(&gpu->programs, key);
    if (program)
        return program;
    gpu->programs_compiled++;
    program = compile(gpu, source, log);
    return program ? cache_add(&gpu->programs, key, program, PROGRAM_SIZE, release_program) : NULL;
}

const Program *program_get(Gpu *gpu, const ProgramSource *source)
{
    Buffer log = {0};
    const Program *program = gpu->faults.status ? NULL : program_try(gpu, source, &log);
    if (!program && strncmp(buffer_text(&log), LINKER, strlen(LINKER)) != 0)
        problem_fail(&gpu->faults, STATUS_INTERNAL, "%s does not compile: %.600s", source->fragment,
                     buffer_text(&log));
    else if (!program)
        problem_fail(
            &gpu->faults, STATUS_INVALID,
            "the scene needs a shader (%s) that %s cannot hold; give one material fewer textures, or "
            "use fewer lights. The driver says: %.600s",
            source->fragment, gpu->renderer_name, buffer_text(&log));
    buffer_free(&log);
    return program;
}
