/* Where Focal's own files are. */
#pragma once

#define LAYER_LIBRARY "libfocal_layer.so"
#define HEAP_LIBRARY "libfocal_heap.so"

/* These are to be freed. */
char *own_executable(void);

/* Lets the command's own use of layer/source find the front end. */
void use_own_frontend(void);

/* Beside the command in a build tree, or in the library folder of its prefix. NULL if it is in neither. */
char *find_own_library(const char *name);
