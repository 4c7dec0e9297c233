// The file of a stored fog map: "blitdfog", a version in 32 bits, and then a gzip stream, whose CRC-32 guards
// the record inside. fog_map_file.c lays out the record. All numbers are little-endian.
#pragma once

#include "sight/fog_map.h"

typedef struct {
    FogMap map;
    int step;      // of the last one; 0 before the first
    Bytes answers; // to the last step's `query`, a CellState each, for a retry of it
} StoredFogMap;

// The record alone, and the file around a record. Both append.
void fog_map_record_write(const StoredFogMap *stored, Buffer *record);
void fog_map_file_write(Bytes record, Buffer *file);

// Trusts nothing in the file.
bool fog_map_file_read(Bytes file, Arena *arena, StoredFogMap *stored, Place place);
