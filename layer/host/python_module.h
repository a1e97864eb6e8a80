/* Loads the module in python/focal, which tells the layer NumPy's types, into a Python process. */
#pragma once

#define RUN_PYTHON_VARIABLE "FOCAL_RUN_PYTHON" /* the module's folder */

/* Does nothing in other processes, or without that variable. */
void python_module_start(void);
