#include "state/driver.h"

cl_icd_dispatch driver;
