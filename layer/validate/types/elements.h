/* Checks the images and buffers of a launch against the elements that the kernel takes from them. */
#pragma once

#include "call/command.h"

/* For a launch with a footprint. */
void check_elements(struct command *command);
