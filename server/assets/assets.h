// Turns a request's asset references into files.
#pragma once

#include "base/cache.h"
#include "base/field.h"

// A file of a multipart request.
typedef struct {
    const char *field_name, *file_name; // "" where there is none
    Bytes bytes;
} RequestPart;

typedef struct {
    const RequestPart *parts;
    size_t part_count;
    const char *assets_folder; // NULL: none
    const char *data_folder;   // NULL: none
} AssetSources;

// One job's view of its sources. It remembers each reference, so that a sequence resolves it once.
typedef struct Assets Assets;

Assets *assets_open(const AssetSources *sources, Cache *cache);
void assets_close(Assets *assets);

typedef struct {
    Digest key;  // changes whenever the content does; finding it reads no file on disk
    Place place; // for errors in its content
    struct AssetOrigin *origin;
} AssetFile;

bool assets_find(Assets *assets, AssetRef ref, Problem *problem, AssetFile *file);

// The bytes last until assets_close().
bool assets_read(Assets *assets, const AssetFile *file, Bytes *bytes);
