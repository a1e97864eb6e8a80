/* The table of the layer below, and which object the running callback was given. */
#include "driver/driver.h"

cl_icd_dispatch driver;
_Thread_local const void *callback_subject;
