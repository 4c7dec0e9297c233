// Mesa's disk cache of compiled shaders, which saves 100 to 200 ms a program in each new process.
#pragma once

// Points Mesa at a writable folder, unless the user has. Call it before EGL starts.
void shader_cache_locate(void);
