#include "effects/glsl/constants.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_DEPTH = 100 };

#define UNKNOWN ((Constant){0})
#define MOST_EXACT 9e15 // of the whole numbers in a double

typedef struct {
    const Token *next;
    int depth;
    int skipping; // above 0 in an operand whose value is not needed
} Evaluation;

static Constant evaluate(Evaluation *evaluation, int least_rank);

static bool accept(Evaluation *evaluation, const char *text)
{
    bool is_there = token_is(evaluation->next, text);
    evaluation->next += is_there;
    return is_there;
}

static Constant whole(double value)
{
    return (Constant){.count = 1, .components = {value}};
}

// Rounds as the type does.
static Constant settled(Constant value)
{
    for (int i = 0; i < value.count; i++) {
        if (!(fabs(value.components[i]) < MOST_EXACT))
            return UNKNOWN;
        value.components[i] = value.is_float ? (float)value.components[i] : trunc(value.components[i]);
    }
    return value;
}

static Constant number(const char *text)
{
    bool is_float = strncasecmp(text, "0x", 2) != 0 && strpbrk(text, ".eE");
    return settled(
        (Constant){1, is_float, {is_float ? strtod(text, NULL) : (double)strtoull(text, NULL, 0)}});
}

static double operate(const char *name, double a, double b)
{
    int64_t x = (int64_t)a, y = (int64_t)b;
    double shift = exp2(CLAMP(b, 0, 64));
    const struct {
        const char *name;
        double result;
    } results[] = {
        {"||", x || y},
        {"^^", !x != !y},
        {"&&", x && y},
        {"|", (double)(x | y)},
        {"==", a == b},
        {"!=", a != b},
        {"^", (double)(x ^ y)},
        {"&", (double)(x & y)},
        {"<", a < b},
        {">", a > b},
        {"<=", a <= b},
        {">=", a >= b},
        {"+", a + b},
        {"<<", a * shift},
        {">>", floor(a / shift)},
        {"-", a - b},
        {"*", a * b},
        {"/", a / b},
        {"%", fmod(a, b)},
        {"min", fmin(a, b)},
        {"max", fmax(a, b)},
        {"pow", pow(a, b)},
        {"abs", fabs(a)},
        {"floor", floor(a)},
        {"ceil", ceil(a)},
        {"round", rint(a)},
        {"trunc", trunc(a)},
        {"sqrt", sqrt(a)},
        {"exp2", exp2(a)},
        {"log2", log2(a)},
        {"!", !x},
        {"~", (double)~x},
    };
    for (size_t i = 0; i < COUNT_OF(results); i++)
        if (strcmp(results[i].name, name) == 0)
            return results[i].result;
    return NAN;
}

// An operation of one operand ignores `b`.
static Constant combine(const char *name, Constant a, Constant b)
{
    if (!a.count || !b.count)
        return UNKNOWN;
    Constant result = {MAX(a.count, b.count), a.is_float || b.is_float, {0}};
    for (int i = 0; i < result.count; i++)
        result.components[i] = operate(name, a.components[i % a.count], b.components[i % b.count]);
    return settled(result);
}

static Constant construct(const char *type, const Constant *arguments, int count)
{
    Constant result = {.count = MAX(type_item_count((Type){.name = type}), 1),
                       .is_float = strchr("fv", type[0])};
    if (!is_among(type, "float int uint") && (!strstr(type, "vec") || type[0] == 'b'))
        return UNKNOWN;
    int filled = 0;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < arguments[i].count && filled < result.count; k++)
            result.components[filled++] = arguments[i].components[k];
    for (; filled < result.count; filled++)
        result.components[filled] = result.components[0];
    return settled(result);
}

static Constant call(Evaluation *evaluation, const char *name)
{
    Constant arguments[4];
    int count = 0;
    do {
        if (count == COUNT_OF(arguments) || !(arguments[count++] = evaluate(evaluation, 0)).count)
            return UNKNOWN;
    } while (accept(evaluation, ","));
    if (!accept(evaluation, ")"))
        return UNKNOWN;
    if (is_builtin_type(name))
        return construct(name, arguments, count);
    if (strcmp(name, "clamp") == 0 && count == 3)
        return combine("min", combine("max", arguments[0], arguments[1]), arguments[2]);
    return combine(name, arguments[0], arguments[count - 1]);
}

static Constant swizzle(Constant vector, const char *letters)
{
    static const char all[] = "xyzwrgbastpq";
    Constant result = {.is_float = vector.is_float};
    for (; *letters; letters++) {
        const char *found = strchr(all, *letters);
        if (!found || (found - all) % 4 >= vector.count || result.count == 4)
            return UNKNOWN;
        result.components[result.count++] = vector.components[(found - all) % 4];
    }
    return result;
}

static Constant variable(Evaluation *evaluation, const Symbol *symbol)
{
    Type type = symbol->type;
    while (!symbol->value.count && accept(evaluation, ".") && evaluation->next->word->kind == TOKEN_NAME) {
        if (type.length > 0 && accept(evaluation, "length"))
            return accept(evaluation, "(") && accept(evaluation, ")") ? whole(type.length) : UNKNOWN;
        type = type_of_member(type, evaluation->next++->word);
    }
    return symbol->value;
}

static Constant primary(Evaluation *evaluation)
{
    const Word *word = evaluation->next->word;
    if (accept(evaluation, "(")) {
        Constant value = evaluate(evaluation, 0);
        return accept(evaluation, ")") ? value : UNKNOWN;
    }
    if (word->kind != TOKEN_NUMBER && word->kind != TOKEN_NAME)
        return UNKNOWN;
    evaluation->next++;
    if (word->kind == TOKEN_NUMBER)
        return number(word->text);
    if (word->symbol)
        return variable(evaluation, word->symbol);
    if (is_among(word->text, "true false"))
        return whole(word->text[0] == 't');
    return accept(evaluation, "(") ? call(evaluation, word->text) : UNKNOWN;
}

// From the loosest to the tightest.
static const char *const RANKS[] = {"?", "||",    "^^",        "&&",    "|",   "^",
                                    "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

static int rank_of(const Token *token)
{
    for (size_t rank = 0; rank < COUNT_OF(RANKS); rank++)
        if (is_among(token->word->text, RANKS[rank]))
            return (int)rank;
    return -1;
}

static Constant operand(Evaluation *evaluation)
{
    const char *sign = evaluation->next->word->text;
    if (is_among(sign, "+ - ! ~")) {
        evaluation->next++;
        Constant value = evaluate(evaluation, COUNT_OF(RANKS));
        return combine(sign, is_among(sign, "+ -") ? whole(0) : value, value);
    }
    Constant value = primary(evaluation);
    while (value.count && accept(evaluation, "."))
        value = evaluation->next->word->kind == TOKEN_NAME ? swizzle(value, evaluation->next++->word->text)
                                                           : UNKNOWN;
    return value;
}

// An operand that is skipped must be well formed, but it may divide by zero.
static Constant evaluate_or_skip(Evaluation *evaluation, int least_rank, bool is_skipped)
{
    evaluation->skipping += is_skipped;
    Constant value = evaluate(evaluation, least_rank);
    evaluation->skipping -= is_skipped;
    return value;
}

static Constant evaluate(Evaluation *evaluation, int least_rank)
{
    Constant value = ++evaluation->depth > MOST_DEPTH ? UNKNOWN : operand(evaluation);
    for (int rank; value.count && (rank = rank_of(evaluation->next)) >= least_rank;) {
        bool is_true = value.components[0] != 0;
        if (accept(evaluation, "?")) {
            Constant chosen = evaluate_or_skip(evaluation, 0, !is_true);
            Constant other = accept(evaluation, ":") ? evaluate_or_skip(evaluation, 0, is_true) : UNKNOWN;
            value = !chosen.count || !other.count ? UNKNOWN : is_true ? chosen : other;
        } else {
            const char *name = evaluation->next++->word->text;
            Constant right = evaluate_or_skip(evaluation, rank + 1, strcmp(name, is_true ? "||" : "&&") == 0);
            Constant result = combine(name, value, right);
            value = result.count || !evaluation->skipping ? result : right;
        }
    }
    evaluation->depth--;
    return value;
}

Constant glsl_constant(const Token **next)
{
    Evaluation evaluation = {.next = *next};
    Constant value = evaluate(&evaluation, 0);
    *next = evaluation.next;
    return value;
}
