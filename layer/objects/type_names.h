/* The built-in types of OpenCL C, by the names that clGetKernelArgInfo gives them. */
#pragma once

#include "objects/parameter.h"

/* They are numbered from 0, with gaps. */
enum { BUILTIN_TYPE_COUNT = 80 };

/* All zero for a gap. */
struct device_type builtin_type(unsigned number);

/* A gap if the name is not built in. */
unsigned builtin_type_number(const char *name);

/* All zero if the name is not built in. */
struct device_type type_by_name(const char *name);

/* Whether it is one word, perhaps after struct, union or enum, and so can be written in a probe. */
bool type_name_is_plain(const char *name);
