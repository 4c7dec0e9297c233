// Uploaded assets, which the data folder keeps under their SHA-256.
#pragma once

#include "base/digest.h"
#include "base/folders.h"

#define UPLOAD_ID_PREFIX "sha256:"

// Reads "sha256:" and 64 hex digits, in any letter case.
bool upload_id_parse(const char *id, Digest *digest);

// Its name within the data folder, and its whole path. A file that is there is complete and never changes.
Path upload_name(Digest digest);
Path upload_path(const char *data_folder, Digest digest);
