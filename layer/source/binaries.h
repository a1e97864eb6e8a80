/* Lets a program that comes from a binary keep the facts of its source, in this process or in a later one. */
#pragma once

#include "objects/program.h"

/* The application has got these from clGetProgramInfo. */
void remember_binaries(struct program *program, unsigned char *const *binaries, size_t count);

/* The arguments are those of the clCreateProgramWithBinary that made the program. */
void recall_binaries(struct program *program, size_t count, const cl_device_id *devices, const size_t *lengths,
                     const unsigned char *const *binaries);
