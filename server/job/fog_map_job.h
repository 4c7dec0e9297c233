// The jobs behind /v1/fog-maps.
#pragma once

#include "job/job.h"

// Runs a request of any JOB_FOG_MAP_* kind, as job_run() describes. It uses no GL.
bool fog_map_job_run(const JobRequest *request, Assets *assets, Arena *arena, const JobSink *sink,
                     Problem *problem);
