// Encodes a render's pictures and wraps them as the reply: one file, an APNG, a tar or a stream.
#pragma once

#include "formats/apng.h"
#include "job/job.h"
#include "scene/scene.h"

typedef enum { PACK_FILES, PACK_APNG, PACK_TAR, PACK_STREAM } Packing;

typedef struct {
    const Scene *scene;
    Packing packing;
    JobReplyHead head;
    Buffer piece; // what has been packed; the caller sends and clears it
    Buffer file;
    ApngWriter apng;
} Packer;

Packer packer_start(const Scene *scene, bool loose_frames);
bool packer_add(Packer *packer, const Image *image, int frame, Pass pass, Problem *problem);
void packer_finish(Packer *packer);
void packer_free(Packer *packer);
