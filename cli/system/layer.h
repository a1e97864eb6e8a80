/* Whether a layer can be loaded. */
#pragma once

/* Why the library cannot serve as a layer, to be freed; or NULL if it can. Loaders skip such a layer in silence. */
char *layer_problem(const char *path);
