#include "cli/options.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/limit.h"
#include "base/spelling.h"

enum { HELP_COLUMN = 34, HELP_WIDTH = 110 };

typedef LIST_OF(Option) OptionList;

// Options last as long as the process.
static Arena arena;

void usage_fail(const Usage *usage, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    fprintf(stderr, "blitd %s: %s\nSee `blitd %s --help`.\n", usage->command, message, usage->command);
    exit(EXIT_USAGE);
}

static OptionList all_options(const Usage *usage)
{
    OptionList options = {0};
    for (size_t i = 0; i < usage->option_count; i++) {
        Option *option = LIST_PUSH(&arena, &options);
        *option = usage->options[i];
        option->has_twin |= usage->all_have_twins;
    }
    for (size_t i = 0; usage->takes_limits && i < LIMIT_COUNT; i++) {
        Limit *limit = &limits[i];
        bool is_size = strcmp(limit->unit, "bytes") == 0;
        *LIST_PUSH(&arena, &options) = (Option){
            .name = limit->flag,
            .placeholder = is_size ? "SIZE" : "N",
            .help = arena_printf(&arena, "%s, in %s", limit->subject, limit->unit),
            .size = &limit->value,
            .is_given = &limit->is_given,
            .has_twin = true,
        };
    }
    return options;
}

static char *twin_name(const Option *option)
{
    char *name = arena_printf(&arena, "BLITD_%s", option->name);
    for (char *c = name; *c; c++)
        *c = *c == '-' ? '_' : (char)toupper((unsigned char)*c);
    return name;
}

static const char *size_text(uint64_t size)
{
    static const char *const suffixes[] = {"", "KiB", "MiB", "GiB", "TiB"};
    size_t power = 0;
    for (; size % KIB == 0 && power + 1 < COUNT_OF(suffixes); power++)
        size /= KIB;
    return arena_printf(&arena, "%" PRIu64 "%s", size, suffixes[power]);
}

static const char *default_text(const Option *option)
{
    if (option->integer && *option->integer)
        return arena_printf(&arena, "%d", *option->integer);
    if (option->number && *option->number != 0 && !isnan(*option->number))
        return arena_printf(&arena, "%g", *option->number);
    if (option->size && *option->size)
        return option->placeholder && strcmp(option->placeholder, "SIZE") == 0
                   ? size_text(*option->size)
                   : arena_printf(&arena, "%" PRIu64, *option->size);
    return option->text ? *option->text : NULL;
}

static void print_option(const Option *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s %s", option->name, option->placeholder ? option->placeholder : "");
    const char *fallback = default_text(option);
    const char *help =
        fallback ? arena_printf(&arena, "%s (default: %s)", option->help, fallback) : option->help;
    for (const char *word = help; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (column + length >= HELP_WIDTH)
            column = printf("\n") - 1;
        column += printf("%*s%.*s", MAX(HELP_COLUMN - column, 1), "", length, word);
        word += length;
    }
    printf("\n");
}

static void print_help(const Usage *usage, OptionList options)
{
    printf("Usage: blitd %s %s\n\n%s\n\nOptions:\n", usage->command, usage->synopsis, usage->description);
    for (size_t i = 0; i < usage->option_count; i++)
        print_option(&options.items[i]);
    print_option(&(Option){.name = "help", .letter = 'h', .help = "show this help"});
    if (!usage->takes_limits)
        return;
    printf("\nLimits:\n");
    for (size_t i = usage->option_count; i < options.count; i++)
        print_option(&options.items[i]);
    printf("\nSIZE and N take a suffix: k, M and G are powers of 1000; KiB, MiB and GiB of 1024.\n"
           "Every %s has an environment twin, which the flag overrides: --max-body is BLITD_MAX_BODY.\n",
           usage->all_have_twins ? "option" : "limit");
}

// What a suffix such as "k", "MB", "Mi" or "GiB" multiplies by; NAN if it is none of them.
static double suffix_factor(const char *suffix)
{
    static const char prefixes[] = "KMGT";
    double factor = 1;
    suffix += strspn(suffix, " ");
    const char *prefix = *suffix ? strchr(prefixes, toupper((unsigned char)*suffix)) : NULL;
    if (prefix) {
        bool is_binary = tolower((unsigned char)suffix[1]) == 'i';
        factor = pow(is_binary ? 1024 : 1000, (double)(prefix - prefixes + 1));
        suffix += is_binary ? 2 : 1;
    }
    return !*suffix || strcasecmp(suffix, "B") == 0 ? factor : NAN;
}

static void set_quantity(const Usage *usage, const Option *option, const char *source, const char *text)
{
    char *end;
    double value = strtod(text, &end);
    value *= option->size ? suffix_factor(end) : *end ? NAN : 1;
    if (option->size && *end)
        value = round(value);
    if (end == text || !isfinite(value) || (!option->number && value != floor(value)))
        usage_fail(usage, "%s takes %s, not \"%s\"", source,
                   option->number    ? "a number"
                   : option->integer ? "a whole number"
                                     : "a whole number or a size such as 64MiB",
                   text);
    double max = option->max != 0 ? option->max : option->integer ? INT_MAX : 1e15;
    if (value < option->min || value > max)
        usage_fail(usage, "%s must be from %.10g to %.10g, not %s", source, option->min, max, text);
    if (option->number)
        *option->number = value;
    else if (option->integer)
        *option->integer = (int)value;
    else if (option->size)
        *option->size = (uint64_t)value;
}

static bool parse_switch(const Usage *usage, const char *source, const char *text)
{
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return i % 2;
    usage_fail(usage, "%s takes true or false, not \"%s\"", source, text);
}

// `source` is the flag or the variable that the text came from.
static void set_option(const Usage *usage, const Option *option, const char *source, char *text)
{
    char *copy = arena_printf(&arena, "%s", text);
    if (option->flag)
        *option->flag = parse_switch(usage, source, copy);
    else if (option->text)
        *option->text = copy;
    else if (option->list)
        for (char *rest, *item = strtok_r(copy, ", ", &rest); item; item = strtok_r(NULL, ", ", &rest))
            *LIST_PUSH(&arena, option->list) = item;
    else
        set_quantity(usage, option, source, copy);
    if (option->is_given)
        *option->is_given = true;
    if (option->is_secret)
        memset(text, '*', strlen(text));
}

static const Option *find_option(const Usage *usage, OptionList options, const char *flag)
{
    const char *name = flag + strspn(flag, "-");
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < options.count; i++) {
        const Option *option = &options.items[i];
        if (name == flag + 2 ? strcmp(name, option->name) == 0
                             : option->letter && name[0] == option->letter && !name[1])
            return option;
        suggestion_consider(&suggestion, option->name);
    }
    if (suggestion.best)
        usage_fail(usage, "unknown option %s; did you mean --%s?", flag, suggestion.best);
    usage_fail(usage, "unknown option %s", flag);
}

// Reads the option at argv[*at], and its value with it. Returns its index.
static size_t read_option(const Usage *usage, OptionList options, char **argv, int *at)
{
    char *argument = argv[*at];
    size_t length = strcspn(argument, "=");
    const char *flag = arena_copy(&arena, argument, length);
    const Option *option = find_option(usage, options, flag);
    if (argument[length] == '=')
        set_option(usage, option, flag, argument + length + 1);
    else if (option->flag)
        set_option(usage, option, flag, (char[]){"true"});
    else if (argv[*at + 1])
        set_option(usage, option, flag, argv[++*at]);
    else
        usage_fail(usage, "%s needs a value: %s %s", flag, flag, option->placeholder);
    return (size_t)(option - options.items);
}

// A twin that a flag overrides is not even parsed: Kubernetes may have put a URL in BLITD_PORT.
static void read_twin(const Usage *usage, const Option *option, bool is_overridden)
{
    const char *name = twin_name(option);
    char *text = getenv(name);
    if (text && *text && !is_overridden)
        set_option(usage, option, name, text);
    if (text && option->is_secret) {
        memset(text, '*', strlen(text));
        unsetenv(name);
    }
}

const char *options_parse(const Usage *usage, int argc, char **argv)
{
    OptionList options = all_options(usage);
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_help(usage, options);
            exit(EXIT_OK);
        }
    }

    bool *given = ARENA_NEW(&arena, bool, options.count);
    const char *operand = NULL;
    bool options_ended = false;
    for (int i = 1; i < argc; i++) {
        if (!options_ended && strcmp(argv[i], "--") == 0)
            options_ended = true;
        else if (!options_ended && argv[i][0] == '-' && argv[i][1])
            given[read_option(usage, options, argv, &i)] = true;
        else if (usage->operand && !operand)
            operand = argv[i];
        else
            usage_fail(usage, "unexpected argument \"%s\"", argv[i]);
    }
    for (size_t i = 0; i < options.count; i++)
        if (options.items[i].has_twin)
            read_twin(usage, &options.items[i], given[i]);
    if (usage->operand && !operand)
        usage_fail(usage, "needs %s", usage->operand);
    return operand;
}
