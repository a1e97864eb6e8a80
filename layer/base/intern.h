/* Strings that last as long as the process. */
#pragma once

/* The one lasting copy of `string`, so that equal strings have equal addresses. "?" when memory has run out. */
const char *intern(const char *string);
