/* Which of the driver's macros a source depends on. The layer has the driver answer, and asks again if that matters. */
#pragma once

#include "parse/unit.h"

/* Macros that clang defines even when told to define none. Ends with NULL. */
extern const char *const predefined_by_clang[];

/* The names in the conditions of the unit's files, and those that clang's -Wundef has found behind other macros. */
void ask_about_conditions(const struct unit *unit, const char *clang_messages);

/* The version of the language, and its optional features. */
void ask_about_language(void);

void ask_about(const char *name, bool needs_value);

/* Those that the request has not answered. */
void write_questions(struct text *out, const struct request *request);
