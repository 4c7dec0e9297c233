// Mesa's settings, which it takes from the environment.
#pragma once

// Gives it a writable disk cache, which saves 100 to 200 ms a shader in each new process, and no more threads
// than the cgroup has cores. The user's own settings win. Call it before EGL starts.
void mesa_configure(void);
