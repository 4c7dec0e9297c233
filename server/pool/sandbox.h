// What a worker gives up before it reads a stranger's file.
#pragma once

#include "base/problem.h"

// No new privileges, at most `memory` more bytes of data, and no sockets, programs or other processes.
// It holds for threads that start later, such as the driver's.
bool sandbox_enter(uint64_t memory, Problem *problem);
