/* The build option that makes drivers keep the names and types of parameters: the layer adds it, and hides it. */
#pragma once

#include "base/text.h"

bool options_ask_for_argument_info(const char *options);

/* Writes the application's options, which may be NULL, with the layer's. False if memory has run out. */
bool add_argument_info_option(struct text *extended, const char *options);

/* Undoes that in what the driver gives back. */
void remove_argument_info_option(char *options);
