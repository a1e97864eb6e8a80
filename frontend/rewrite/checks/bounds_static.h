/* Accesses that the text alone shows to be in bounds, and which get no check. */
#pragma once

#include "rewrite/pass.h"

bool is_surely_in_dimension(const struct dimension *dimension);

/* Whether its pointer, in every call, is to a variable that is large enough. Its dimensions are another matter. */
bool is_surely_in_object(const struct operation *operation, const struct access *access);
