/* A private temporary folder, whose path has no character that separates the entries of a search path. */
#pragma once

char *scratch_create(void);

/* Returns the path of a new symbolic link in it, to be freed. */
char *scratch_link(const char *folder, const char *name, const char *target);

/* Removes it with what it holds, and frees the path. */
void scratch_remove(char *folder);
