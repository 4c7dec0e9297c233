// The program that wrote a file, where that decides what its materials mean. Only the places in which
// programs sign count, since a material or an image may be named anything.
#pragma once

#include "formats/model_loader.h"

typedef enum { EXPORTER_OTHER, EXPORTER_BLENDER, EXPORTER_MAYA } Exporter;

Exporter exporter_of_signature(Bytes signature);
Exporter exporter_of_collada(Bytes file);
Exporter exporter_of_mtl(Loader *loader, Bytes file); // only Blender is told from the others

bool exporter_writes_linear_colors(Exporter exporter); // others write them as their colour pickers show them
