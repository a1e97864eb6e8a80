/* The built-in types of OpenCL C, by the names that clGetKernelArgInfo gives them. */
#pragma once

#include "objects/parameter.h"

/* All zero if the name is not built in. */
struct device_type type_by_name(const char *name);
