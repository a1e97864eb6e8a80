/* Text files that users write. */
#pragma once

#include "base/text.h"

/* Reads a file as editors save it, and gives UTF-8 with no byte-order mark, \n between lines and only ordinary spaces.
 * Returns an error number, or 0: EFBIG past `limit` bytes, EILSEQ if it is not text. */
int text_file_read(struct text *text, const char *path, size_t limit);
