#include "effects/glsl/user_glsl.h"

#include <ctype.h>

#include "base/embedded.h"
#include "effects/glsl/compiler_log.h"
#include "effects/glsl/preprocess.h"
#include "effects/glsl/rewriter.h"
#include "effects/glsl/uniforms.h"

// What blitd adds is told from the source by line numbers that no source reaches. `#line` could number the
// parts instead, but Mesa leaves that number out of some messages.
enum { ADDED_LINE = 100000000 };

struct UserGlsl {
    GlslContext context;
    Rewriter rewriter;
    double size;
};

// GLSL reserves names with two underscores in a row, and no name of the user's starts with a digit.
const char *user_glsl_name(Arena *arena, const char *name)
{
    return arena_printf(arena, USER_PREFIX "%s%s", name[0] == '_' ? "0" : "", name);
}

// Whether the name is a vec4 here: `name.zw`, `name[2]` or `vec4 other = name`. The tokens end with a
// TOKEN_END.
static bool is_read_as_vec4(const Token *tokens, size_t index)
{
    const Token *name = &tokens[index];
    if (token_is(name + 1, "."))
        return strpbrk(name[2].word->text, "zwbapq");
    if (token_is(name + 1, "["))
        return is_among(name[2].word->text, "2 3");
    return index >= 3 && token_is(name - 1, "=") && token_is(name - 3, "vec4");
}

NameUse user_source_use(const char *source, const char *name)
{
    Problem ignored = {0};
    GlslContext context = {.arena = &ignored.arena, .place = {.problem = &ignored}};
    TokenList tokens = glsl_preprocess(&context, source);
    NameUse use = {0};
    for (size_t i = 0; i < tokens.count; i++) {
        if (token_is(&tokens.items[i], name)) {
            use.occurs = true;
            use.is_vec4 |= is_read_as_vec4(tokens.items, i);
        }
    }
    glsl_forget_words(&context);
    problem_free(&ignored);
    return use;
}

static void declare_uniform(Rewriter *rewriter, const UserUniform *uniform)
{
    Type type = {.name = user_uniform_type(uniform), .length = (int)uniform->array.items.count};
    Word *word = glsl_word(rewriter->context, uniform->name, TOKEN_NAME);
    Symbol *symbol = rewriter_declare(rewriter, word, SYMBOL_VARIABLE, type);
    symbol->is_given = true;
    rewriter_write(rewriter, "uniform %s %s%s;", type.name, symbol->name, array_suffix(rewriter, type));
}

// A compiler puts a copy of a function in place of each call, so a short source can become a vast program.
// A function that calls its own name counts the overloads before it.
static double reach(Symbol *function)
{
    if (function->is_reached)
        return function->size;
    function->is_reached = true;
    for (size_t i = 0; i < function->bodies.count; i++) {
        const Body *body = function->bodies.items[i];
        double size = body->size;
        for (size_t call = 0; call < body->calls.count; call++)
            size += reach(body->calls.items[call]);
        function->size = MAX(function->size, MIN(size, 1e15));
    }
    return function->size;
}

UserGlsl *user_glsl_read(Arena *arena, const UserSource *source)
{
    UserGlsl *glsl = ARENA_NEW(arena, UserGlsl, 1);
    GlslContext *context = &glsl->context;
    Rewriter *rewriter = &glsl->rewriter;
    *context = (GlslContext){.arena = arena, .place = source->place};
    const Token *tokens = glsl_preprocess(context, source->source).items;

    *rewriter = (Rewriter){.context = context, .is_given = true};
    rewrite_source(rewriter, glsl_tokens(context, source->interface).items);
    rewriter->is_given = false;
    for (size_t i = 0; i < source->uniforms.count; i++)
        declare_uniform(rewriter, &source->uniforms.items[i]);
    rewrite_source(rewriter, tokens);
    glsl_forget_words(context);

    glsl->size = rewriter->size;
    for (size_t i = 0; i < rewriter->symbols.count; i++)
        glsl->size = MAX(glsl->size, rewriter->outside.size + reach(rewriter->symbols.items[i]));
    return !context->has_failed && limit_allows(LIMIT_SHADER_SIZE, glsl->size, source->place) ? glsl : NULL;
}

double user_glsl_size(const UserGlsl *glsl)
{
    return glsl->size;
}

static Symbol *find_function(const UserGlsl *glsl, const char *name)
{
    for (size_t i = 0; i < glsl->rewriter.symbols.count; i++) {
        Symbol *symbol = glsl->rewriter.symbols.items[i];
        if (symbol->bodies.count && !symbol->is_given && strcmp(symbol->word->text, name) == 0)
            return symbol;
    }
    return NULL;
}

bool user_glsl_defines(const UserGlsl *glsl, const char *function)
{
    return find_function(glsl, function);
}

bool user_glsl_uses(const UserGlsl *glsl, const char *name)
{
    for (size_t i = 0; i < glsl->rewriter.pieces.count; i++)
        if (strcmp(glsl->rewriter.pieces.items[i].text, name) == 0)
            return true;
    return false;
}

static void reach_only(UserGlsl *glsl, const char *name)
{
    for (size_t i = 0; i < glsl->rewriter.symbols.count; i++)
        glsl->rewriter.symbols.items[i]->is_reached = false;
    Symbol *function = find_function(glsl, name);
    if (function)
        reach(function);
}

const char *user_glsl_text(UserGlsl *glsl, const char *function)
{
    if (function)
        reach_only(glsl, function);
    Buffer text = {0};
    buffer_printf(&text, "#line %d\n%s", ADDED_LINE,
                  embedded_find("shaders/effects/lib/user_guards.glsl")->start);
    int line = 0;
    for (size_t i = 0; i < glsl->rewriter.pieces.count; i++) {
        const Piece *piece = &glsl->rewriter.pieces.items[i];
        if (!piece->text[0] || (function && piece->function && !piece->function->is_reached))
            continue;
        if (piece->line && piece->line != line)
            buffer_printf(&text, "\n#line %d\n", piece->line);
        line = piece->line ? piece->line : line;
        buffer_printf(&text, "%s ", piece->text);
    }
    buffer_printf(&text, "\n#line %d\nprecision highp float;\nprecision highp int;\nvoid blitd_start()\n{\n",
                  ADDED_LINE);
    for (size_t i = 0; i < glsl->rewriter.start.count; i++)
        buffer_printf(&text, "%s\n", glsl->rewriter.start.items[i]);
    buffer_append_text(&text, "}\n");
    const char *kept = arena_copy(glsl->context.arena, text.data, text.size);
    buffer_free(&text);
    return kept;
}

static const char *with_users_names(Arena *arena, const char *message)
{
    char *text = arena_alloc(arena, strlen(message) + 1, 1), *to = text;
    for (const char *from = message; *from; *to++ = *from++) {
        bool starts_name = from == message || !(isalnum((unsigned char)from[-1]) || from[-1] == '_');
        size_t prefix = strncmp(from, USER_PREFIX, strlen(USER_PREFIX)) == 0   ? strlen(USER_PREFIX)
                        : strncmp(from, "blitd_tex", strlen("blitd_tex")) == 0 ? strlen("blitd_")
                                                                               : 0;
        if (starts_name && prefix && from[prefix])
            from += prefix + (strncmp(from + prefix, "0_", 2) == 0);
    }
    return text;
}

void user_glsl_explain(const UserGlsl *glsl, const char *compiler_log)
{
    Arena *arena = glsl->context.arena;
    GlslErrorList errors = glsl_errors(arena, compiler_log);
    for (const GlslError *error = errors.items; error < errors.items + errors.count; error++) {
        const char *text = with_users_names(arena, error->text);
        if (error->line > 0 && error->line < ADDED_LINE)
            place_fail(glsl->context.place, "line %d: %s", error->line, text);
        else if (error == errors.items) // after another error, it only follows from that one
            place_fail(glsl->context.place, "%s", text);
    }
}
