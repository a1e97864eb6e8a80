/* Where the structures of the running CPython have the members that lead to a script's lines. */
#pragma once

#include <stdbool.h>

enum { PYTHON_ABSENT = -1 };

/* Offsets in bytes. */
struct python_layout {
    int thread_frame, indirect_frame; /* in PyThreadState, and in the _PyCFrame that it may lead to */
    int previous, code, instruction;  /* in a frame */
    int file, name, bytecode;         /* in a code object */
    int index_scale;                  /* without `bytecode`, the instruction is an int in units of this size */
};

/* `version` is what Py_GetVersion() gives, and `runtime` the address of _PyRuntime or NULL. False if not known. */
bool find_python_layout(const char *version, const void *runtime, struct python_layout *layout);
