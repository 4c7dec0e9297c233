// Programs and targets outlive a frame, so a uniform that a draw does not set, or a texel that it does not
// write, would carry one request into the next. A build with AddressSanitizer checks for both. In any other
// these do nothing.
#pragma once

#include "gpu/target.h"

// The current program has changed, and none of its uniforms counts as set. `name` is for the report.
void audit_program(GLuint program, const char *name);

// Notes that a uniform is being set.
void audit_uniform(GLint location);

// Ends the process, naming the uniform, if the current program reads one that has not been set.
void audit_draw(void);

// Fills a target with other values each time, for a frame that reads them to fail its test.
void audit_target(const Target *target);
