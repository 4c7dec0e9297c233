// XML as a stream of elements. Names of elements and attributes come without their prefixes.
#pragma once

#include "formats/model_loader.h"

typedef struct Xml {
    Loader *loader;
    void *context;
    void (*start)(struct Xml *xml, const char *name); // either may be NULL
    void (*end)(struct Xml *xml, const char *name);

    struct XML_ParserStruct *parser;
    const char *element, **attributes; // of the start tag in hand
    bool has_failed;
} Xml;

void xml_read(Xml *xml, Bytes text);

// For a file that a more lenient parser will read: takes any encoding, stray ampersands and control
// characters. Where the XML is bad all the same it ends quietly, unless the word `vital` is in what is left.
void xml_skim(Xml *xml, Bytes text, const char *vital);

unsigned long xml_line(const Xml *xml);

// The error starts with the line's number.
_Noreturn void xml_fail(const Xml *xml, const char *format, ...) PRINTF_LIKE(2);

const char *xml_attribute(const Xml *xml, const char *name); // NULL if it is absent
const char *xml_required(const Xml *xml, const char *name) __attribute__((returns_nonnull));
double xml_number(const Xml *xml, const char *name);
int xml_index(const Xml *xml, const char *name); // a whole number from 0
int xml_index_or(const Xml *xml, const char *name, int fallback);

// Up to `most` of a list of numbers. Returns how many there are.
size_t xml_numbers(const Xml *xml, const char *name, double *numbers, size_t most);
