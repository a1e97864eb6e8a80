/* Work that may crash or hang, such as anything that a driver does, in a process of its own. */
#pragma once

#include <jansson.h>

/* Returns the object that `work` returned, or else one with a "problem" that says how the process ended. What the
 * process prints is dropped. */
json_t *isolate(json_t *(*work)(const void *argument), const void *argument);

/* For `work` to return. */
__attribute__((format(printf, 1, 2))) json_t *problem_object(const char *format, ...);
