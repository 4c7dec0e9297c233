// The data folder, which any number of servers and workers may share:
//
//   format         names the version of this layout
//   usage          the bytes stored, for --max-data
//   assets/        uploads, named by their SHA-256
//   fog-maps/      a file for each map
//   fog-maps.lock  empty; the maps' writers lock bytes of it
//   tmp/           files on their way in
//
// A file appears whole or not at all, and is on disk before its writer is told so.
#pragma once

#include "base/folders.h"
#include "base/problem.h"

#define STORE_ASSETS "assets"
#define STORE_FOG_MAPS "fog-maps"

// Creates the layout or checks its version, removes what killed writers left, and counts the usage.
bool store_prepare(const char *data_folder, Problem *problem);

// Tries to write a byte there, and leaves nothing behind.
bool store_is_writable(const char *data_folder);

// Creates or replaces the file `name`, such as "fog-maps/x.map". Writers of one name must take turns if
// it matters who wins. A full disk and --max-data give a 507 and leave the old file as it was.
bool store_publish(const char *data_folder, const char *name, Bytes content, Problem *problem);

// The same with the first `size` bytes of an open file.
bool store_publish_copy(const char *data_folder, const char *name, int source, uint64_t size,
                        Problem *problem);

// `existed` says whether there was anything to remove.
bool store_remove(const char *data_folder, const char *name, bool *existed, Problem *problem);

// Reports errno from an attempt to `action`, as in "lock a fog map": a 507 if the disk is full, else a 500.
bool store_fail(Problem *problem, const char *action);
