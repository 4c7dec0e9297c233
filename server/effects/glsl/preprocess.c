#include "effects/glsl/preprocess.h"

#include <ctype.h>

#include <unistr.h>

#include "base/limit.h"
#include "effects/glsl/constants.h"

enum { MOST_NESTING = 100 }; // of macros in the arguments of macros

// A token is copied a few times on its way through nested macros, and each copy is counted.
enum { COPIES_PER_TOKEN = 4 };

static const char PREDEFINED[] = "#define GL_ES 1\n#define GL_FRAGMENT_PRECISION_HIGH 1\n"
                                 "#define __VERSION__ 300\n#define __FILE__ 0\n";

typedef struct Macro {
    bool takes_arguments;
    TokenList parameters, body;
    bool is_expanding;
} Macro;

typedef struct {
    const Token *start;
    bool is_on;
    bool is_settled; // no later branch can be on
    bool has_else;
} Condition;

typedef struct {
    GlslContext *context;
    LIST_OF(Condition) conditions;
    TokenList output;
    double copies;
    int nesting;
} Preprocessor;

// The tokens still to be read: the rest of a macro's expansion, and then what follows its use.
typedef struct Input {
    const Token *next, *end;
    Macro *macro;
    struct Input *outer;
} Input;

static void expand(Preprocessor *preprocessor, TokenList tokens, TokenList *output);

static bool count_copies(Preprocessor *preprocessor, double count)
{
    GlslContext *context = preprocessor->context;
    preprocessor->copies += count;
    double tokens = (double)(uint64_t)(preprocessor->copies / COPIES_PER_TOKEN);
    context->has_failed = context->has_failed || !limit_allows(LIMIT_SHADER_SIZE, tokens, context->place);
    return !context->has_failed;
}

static void append(Preprocessor *preprocessor, TokenList *list, Token token)
{
    if (count_copies(preprocessor, 1))
        *LIST_PUSH(preprocessor->context->arena, list) = token;
}

// NULL at the end.
static const Token *peek(Input **input)
{
    for (; (*input)->next == (*input)->end && (*input)->outer; *input = (*input)->outer)
        (*input)->macro->is_expanding = false;
    return (*input)->next == (*input)->end ? NULL : (*input)->next;
}

static Token take(Input *input)
{
    Token token = *input->next++;
    token.is_final |= token.word->macro && token.word->macro->is_expanding;
    return token;
}

// Reads from the opening bracket to the closing one. NULL on failure.
static TokenList *read_arguments(Preprocessor *preprocessor, Input **input, const Token *name)
{
    size_t wanted = name->word->macro->parameters.count, index = 0;
    if (!count_copies(preprocessor, (double)wanted))
        return NULL;
    TokenList *arguments = ARENA_NEW(preprocessor->context->arena, TokenList, wanted + 1);
    take(*input);
    for (int depth = 0; peek(input) && index < MAX(wanted, 1);) {
        Token token = take(*input);
        depth += token_is(&token, "(") - token_is(&token, ")");
        if (depth < 0 && (wanted ? index + 1 == wanted : arguments->count == 0))
            return arguments;
        if (depth < 0)
            break;
        if (depth == 0 && token_is(&token, ","))
            index++;
        else
            append(preprocessor, &arguments[index], token);
    }
    glsl_fail(preprocessor->context, name, "the macro `%.60s' takes %zu argument%s and a closing bracket",
              name->word->text, wanted, wanted == 1 ? "" : "s");
    return NULL;
}

static size_t parameter_index(const Macro *macro, const Word *word)
{
    size_t index = 0;
    while (index < macro->parameters.count && macro->parameters.items[index].word != word)
        index++;
    return index;
}

static TokenList substitute(Preprocessor *preprocessor, const Token *name, const TokenList *arguments)
{
    const Macro *macro = name->word->macro;
    TokenList result = {0};
    for (size_t i = 0; i < macro->body.count && count_copies(preprocessor, 0.25); i++) {
        Word *word = macro->body.items[i].word;
        size_t index = parameter_index(macro, word);
        if (arguments && index < macro->parameters.count)
            expand(preprocessor, arguments[index], &result);
        else
            append(preprocessor, &result, (Token){.word = word, .line = name->line});
    }
    return result;
}

static Word *number_word(GlslContext *context, int number)
{
    return glsl_word(context, arena_printf(context->arena, "%d", number), TOKEN_NUMBER);
}

static void expand(Preprocessor *preprocessor, TokenList tokens, TokenList *output)
{
    GlslContext *context = preprocessor->context;
    if (tokens.count == 0)
        return;
    if (++preprocessor->nesting > MOST_NESTING)
        glsl_fail(context, tokens.items, "macros are nested more than %d deep", MOST_NESTING);
    Input *input = &(Input){.next = tokens.items, .end = tokens.items + tokens.count};
    while (!context->has_failed && peek(&input)) {
        Token token = take(input);
        Macro *macro = token.is_final ? NULL : token.word->macro;
        if (!macro || (macro->takes_arguments && !(peek(&input) && token_is(input->next, "(")))) {
            token.word = token_is(&token, "__LINE__") ? number_word(context, token.line) : token.word;
            append(preprocessor, output, token);
            continue;
        }
        const TokenList *arguments =
            macro->takes_arguments ? read_arguments(preprocessor, &input, &token) : NULL;
        TokenList body = substitute(preprocessor, &token, arguments);
        if (body.count == 0)
            continue;
        macro->is_expanding = true;
        input = arena_copy(context->arena, &(Input){body.items, body.items + body.count, macro, input},
                           sizeof *input);
    }
    preprocessor->nesting--;
}

// Each of these takes a directive's tokens, from its name up to `end`.

static bool names_a_macro(GlslContext *context, const Token *directive, const Token *end)
{
    return (directive + 1 < end && directive[1].word->kind == TOKEN_NAME) ||
           glsl_fail(context, directive, "#%s needs a name", directive->word->text);
}

static void define(GlslContext *context, Token *directive, const Token *end)
{
    if (!names_a_macro(context, directive, end))
        return;
    Macro *macro = ARENA_NEW(context->arena, Macro, 1);
    Token *at = directive + 2;
    macro->takes_arguments = at < end && token_is(at, "(") && !at->follows_space;
    if (macro->takes_arguments) {
        for (at++; at + 1 < end && at->word->kind == TOKEN_NAME; at++) {
            *LIST_PUSH(context->arena, &macro->parameters) = *at++;
            if (!token_is(at, ","))
                break;
        }
        if (at == end || !token_is(at++, ")"))
            glsl_fail(context, directive, "a macro's parameters are names, with commas between them");
    }
    macro->body = (TokenList){at, (size_t)(end - at)};
    directive[1].word->macro = macro;
}

static bool holds(Preprocessor *preprocessor, const Token *directive, const Token *end)
{
    GlslContext *context = preprocessor->context;
    if (is_among(directive->word->text, "ifdef ifndef"))
        return names_a_macro(context, directive, end) &&
               !directive[1].word->macro == token_is(directive, "ifndef");

    TokenList written = {0}, expanded = {0};
    for (const Token *at = directive + 1; at < end; at++) {
        Token token = *at;
        if (token_is(at, "defined") && at + 1 < end) {
            bool has_brackets = at + 3 < end && token_is(at + 1, "(") && token_is(at + 3, ")");
            token.word = number_word(context, at[has_brackets ? 2 : 1].word->macro != NULL);
            at += has_brackets ? 3 : 1;
        }
        append(preprocessor, &written, token);
    }
    expand(preprocessor, written, &expanded);
    for (size_t i = 0; i < expanded.count; i++)
        if (expanded.items[i].word->kind == TOKEN_NAME)
            expanded.items[i].word = number_word(context, 0);
    *LIST_PUSH(context->arena, &expanded) = (Token){.word = &context->end};
    const Token *next = expanded.items;
    Constant value = glsl_constant(&next);
    if (value.count != 1 || value.is_float || next->word->kind != TOKEN_END)
        return glsl_fail(context, directive, "#%s needs an expression of whole numbers",
                         directive->word->text);
    return value.components[0] != 0;
}

static bool is_on(const Preprocessor *preprocessor)
{
    return !preprocessor->conditions.count ||
           preprocessor->conditions.items[preprocessor->conditions.count - 1].is_on;
}

static void branch(Preprocessor *preprocessor, const Token *directive, const Token *end)
{
    if (directive->word->text[0] == 'i') {
        Condition opened = {.start = directive, .is_settled = !is_on(preprocessor)};
        *LIST_PUSH(preprocessor->context->arena, &preprocessor->conditions) = opened;
    }
    size_t count = preprocessor->conditions.count;
    Condition *condition = count ? &preprocessor->conditions.items[count - 1] : NULL;
    if (condition && token_is(directive, "endif")) {
        preprocessor->conditions.count--;
    } else if (condition && !condition->has_else) {
        condition->has_else = token_is(directive, "else");
        condition->is_on =
            !condition->is_settled && (condition->has_else || holds(preprocessor, directive, end));
        condition->is_settled |= condition->is_on;
    } else {
        glsl_fail(preprocessor->context, directive, "this #%s has no #if", directive->word->text);
    }
}

static void quote_error(GlslContext *context, const Token *directive, const Token *end)
{
    Buffer text = {0};
    for (const Token *at = directive; at < end; at++)
        buffer_printf(&text, "%s%s", at->follows_space ? " " : "", at->word->text);
    glsl_fail(context, directive, "#%.200s", buffer_text(&text));
    buffer_free(&text);
}

// No extension is ever on: one can read what the target held before.
static void obey(Preprocessor *preprocessor, Token *directive, const Token *end)
{
    GlslContext *context = preprocessor->context;
    if (is_among(directive->word->text, "if ifdef ifndef elif else endif")) {
        branch(preprocessor, directive, end);
    } else if (!is_on(preprocessor)) {
        return;
    } else if (token_is(directive, "define")) {
        define(context, directive, end);
    } else if (token_is(directive, "undef")) {
        if (names_a_macro(context, directive, end))
            directive[1].word->macro = NULL;
    } else if (token_is(directive, "error")) {
        quote_error(context, directive, end);
    } else if (token_is(directive, "extension")) {
        if (token_is(end - 1, "require"))
            glsl_fail(context, directive, "a shader has GLSL ES 3.00 and no extensions");
    } else if (!is_among(directive->word->text, "version pragma line")) {
        glsl_fail(context, directive, "GLSL has no #%.60s", directive->word->text);
    }
}

static bool starts_directive(const Token *token)
{
    return token->starts_line && token_is(token, "#");
}

static void run(Preprocessor *preprocessor, const char *source)
{
    GlslContext *context = preprocessor->context;
    Token *at = glsl_tokens(context, source).items;
    for (Token *end; at->word->kind != TOKEN_END && !context->has_failed; at = end) {
        end = at + 1;
        while (end->word->kind != TOKEN_END &&
               !(starts_directive(at) ? end->starts_line : starts_directive(end)))
            end++;
        if (starts_directive(at) && at + 1 < end)
            obey(preprocessor, at + 1, end);
        else if (!starts_directive(at) && is_on(preprocessor))
            expand(preprocessor, (TokenList){at, (size_t)(end - at)}, &preprocessor->output);
    }
}

// One outside ASCII may be invisible, or look just like one that is allowed, so it goes by its code point.
static const char *character_name(Arena *arena, const char *utf8)
{
    if (isgraph((unsigned char)utf8[0]))
        return arena_printf(arena, "'%s'", utf8);
    ucs4_t code;
    u8_mbtouc(&code, (const uint8_t *)utf8, strlen(utf8));
    return arena_printf(arena, "U+%04X", code);
}

TokenList glsl_preprocess(GlslContext *context, const char *source)
{
    Preprocessor preprocessor = {.context = context};
    run(&preprocessor, PREDEFINED);
    run(&preprocessor, source);
    if (preprocessor.conditions.count)
        glsl_fail(context, preprocessor.conditions.items[0].start, "this #if has no #endif");
    for (size_t i = 0; i < preprocessor.output.count && !context->has_failed; i++) {
        const Token *token = &preprocessor.output.items[i];
        if (token->word->kind == TOKEN_STRAY)
            glsl_fail(context, token, "GLSL does not allow the character %s here",
                      character_name(context->arena, token->word->text));
        else if (strncmp(token->word->text, "blitd_", strlen("blitd_")) == 0)
            glsl_fail(context, token, "names that start with \"blitd_\" are reserved");
    }
    *LIST_PUSH(context->arena, &preprocessor.output) = (Token){.word = &context->end};
    return preprocessor.output;
}
