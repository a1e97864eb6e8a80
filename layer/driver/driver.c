#include "driver/driver.h"

cl_icd_dispatch driver;
_Thread_local const void *callback_subject;
