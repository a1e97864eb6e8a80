/* The answers to queries, as text. */
#pragma once

#include "call/decode.h"

void write_answer(const struct decoder *decoder, cl_uint name, const void *answer, size_t size);
