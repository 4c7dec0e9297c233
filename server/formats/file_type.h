// What a file is, by its bytes and never by its name.
#pragma once

#include "base/problem.h"

typedef enum {
    FILE_UNKNOWN,
    FILE_PNG,
    FILE_JPEG,
    FILE_WEBP,
    FILE_KTX2,
    FILE_SVG,
    FILE_RADIANCE,
    FILE_EXR,
    FILE_GLB, // the models run from here to FILE_ZIP
    FILE_STL,
    FILE_OBJ,
    FILE_PLY,
    FILE_3MF,
    FILE_FBX,
    FILE_COLLADA,
    FILE_ZIP,   // any other than a 3MF
    FILE_JSON,  // perhaps glTF
    FILE_OTHER, // recognised, so that a message can name it, but not read
} FileKind;

typedef struct {
    FileKind kind;
    const char *name;       // with its article: "a HEIC image"
    const char *media_type; // application/octet-stream for all but the kinds that are read
    const char *advice;     // how to get a file that is read, or NULL
} FileType;

FileType file_type_of(Bytes file);

// Text with a byte order mark, as Notepad's "Unicode" and PowerShell save it.
bool file_is_utf16(Bytes file);

// Whether the kind is surely meant as a model. FILE_JSON may be one too.
bool file_is_model(FileKind kind);

bool file_holds_light(FileKind kind); // a picture that only an environment can be

// Reports `this is a STEP model, not WANTED; convert it ...` and returns false.
// `wanted` reads like "a glTF or GLB model".
bool file_type_refuse(Bytes file, const char *wanted, Place place);
