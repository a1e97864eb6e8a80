/* Takes the line markers out of the preprocessor's output, and learns from them which files it read. */
#pragma once

#include "parse/options.h"
#include "parse/unit.h"

/* These exist only inside the preprocessor. */
#define HEADER_FOLDER "/<focal>"
#define SOURCE_FILE HEADER_FOLDER "/<source>"
#define DEFINITIONS_FILE HEADER_FOLDER "/<definitions>"

/* What a unit calls the file that the preprocessor knows by this path. */
const char *user_name(const char *path);

/* Fills in the unit's text, lines and files, and writes the reply's inputs. */
void read_line_markers(struct unit *unit, const char *output, const struct build_options *options, struct text *reply);
