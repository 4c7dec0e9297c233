#include "formats/models/xml.h"

#include <string.h>

#include <expat.h>

#include "formats/models/text.h"

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static void run_handler(Loader *loader, void *argument)
{
    (void)loader;
    Xml *xml = argument;
    (xml->attributes ? xml->start : xml->end)(xml, xml->element);
}

// A fault must not jump over the parser, which could then not be freed.
static void handle(Xml *xml, const char *name, const char **attributes)
{
    xml->element = without_prefix(name);
    xml->attributes = attributes;
    if (xml->has_failed || !(attributes ? xml->start : xml->end) || loader_try(xml->loader, run_handler, xml))
        return;
    xml->has_failed = true;
    XML_StopParser(xml->parser, false);
}

static void on_start(void *xml, const char *name, const char **attributes)
{
    handle(xml, name, attributes);
}

static void on_end(void *xml, const char *name)
{
    handle(xml, name, NULL);
}

typedef struct {
    const char *cause; // NULL if the XML is valid
    unsigned long line;
    size_t offset;
} Fault;

// With no `encoding`, the text names its own.
static Fault parse(Xml *xml, Bytes text, const char *encoding)
{
    // The parser copies what it is given.
    enum { CHUNK = 1 << 20 };
    XML_Parser parser = xml->parser = allocated(XML_ParserCreate(encoding));
    XML_SetUserData(parser, xml);
    XML_SetElementHandler(parser, on_start, on_end);
    bool is_valid = true;
    for (size_t at = 0; is_valid && at <= text.size; at += CHUNK) {
        size_t size = MIN(text.size - at, CHUNK);
        is_valid = XML_Parse(parser, (const char *)text.data + at, (int)size, size < CHUNK) == XML_STATUS_OK;
    }
    enum XML_Error error = XML_GetErrorCode(parser);
    bool is_short = error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN;
    Fault fault = {is_short ? "the file is cut short" : XML_ErrorString(error), xml_line(xml),
                   (size_t)MAX(XML_GetCurrentByteIndex(parser), 0)};
    XML_ParserFree(parser);
    if (xml->has_failed)
        loader_stop(xml->loader);
    return is_valid ? (Fault){.offset = text.size} : fault;
}

static _Noreturn void refuse(const Xml *xml, Fault fault)
{
    loader_fail(xml->loader, "line %lu: not valid XML: %s", fault.line, fault.cause);
}

void xml_read(Xml *xml, Bytes text)
{
    Fault fault = parse(xml, text, NULL);
    if (fault.cause)
        refuse(xml, fault);
}

static bool is_stray(const char *text)
{
    static const char *const references[] = {"&#", "&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; *text == '&' && i < COUNT_OF(references); i++)
        if (strncmp(text, references[i], strlen(references[i])) == 0)
            return false;
    return *text == '&' || ((uint8_t)*text < ' ' && *text != '\t' && *text != '\n' && *text != '\r');
}

// The same words stay the same, and every line stays in its place.
static Bytes without_usual_faults(Loader *loader, Bytes text)
{
    char *copy = arena_copy(&loader->scratch, text.data, text.size);
    for (char *at = copy; at < copy + text.size; at++)
        if (is_stray(at))
            *at = '_';
    // Nothing may come before the declaration, but an instruction of another name can stand anywhere.
    char *declaration = strstr(copy, "<?xml");
    if (declaration)
        declaration[2] = '_';
    return (Bytes){(const uint8_t *)copy, text.size};
}

void xml_skim(Xml *xml, Bytes text, const char *vital)
{
    text = without_usual_faults(xml->loader, text);
    Fault fault = parse(xml, text, "ISO-8859-1"); // in which every byte is a letter
    if (strstr((const char *)text.data + MIN(fault.offset, text.size), vital))
        refuse(xml, fault);
}

unsigned long xml_line(const Xml *xml)
{
    return XML_GetCurrentLineNumber(xml->parser);
}

void xml_fail(const Xml *xml, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&xml->loader->scratch, format, arguments);
    va_end(arguments);
    loader_fail(xml->loader, "line %lu: <%.40s>: %s", xml_line(xml), xml->element, message);
}

const char *xml_attribute(const Xml *xml, const char *name)
{
    for (const char **pair = xml->attributes; *pair; pair += 2)
        if (strcmp(without_prefix(pair[0]), name) == 0)
            return pair[1];
    return NULL;
}

const char *xml_required(const Xml *xml, const char *name)
{
    const char *value = xml_attribute(xml, name);
    if (!value)
        xml_fail(xml, "needs \"%s\"", name);
    return value;
}

size_t xml_numbers(const Xml *xml, const char *name, double *numbers, size_t most)
{
    Text text = text_open(xml->loader, word_of(xml_required(xml, name)));
    size_t count = 0;
    double unwanted;
    for (Bytes word; (word = text_word_of_any_line(&text)).size; count++)
        if (!word_to_number(word, count < most ? &numbers[count] : &unwanted))
            xml_fail(xml, "%s: \"%.*s\" is not a number", name, WORD_SHOWN(word));
    return count;
}

double xml_number(const Xml *xml, const char *name)
{
    double number = 0;
    if (xml_numbers(xml, name, &number, 1) != 1)
        xml_fail(xml, "%s must be one number", name);
    return number;
}

int xml_index(const Xml *xml, const char *name)
{
    double number = xml_number(xml, name);
    if (!(number >= 0 && number <= INT32_MAX) || number != floor(number))
        xml_fail(xml, "%s must be a whole number of 0 or more, not %g", name, number);
    return (int)number;
}

int xml_index_or(const Xml *xml, const char *name, int fallback)
{
    const char *value = xml_attribute(xml, name);
    return value && value[0] ? xml_index(xml, name) : fallback;
}
