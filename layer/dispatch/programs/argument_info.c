/* Adds -cl-kernel-arg-info to a build's options, and takes it out again. */
#include "dispatch/programs/argument_info.h"

#include <string.h>

static const char option[] = "-cl-kernel-arg-info";

bool options_ask_for_argument_info(const char *options)
{
    return options && strstr(options, option);
}

bool add_argument_info_option(struct text *extended, const char *options)
{
    /* In front, so that it cannot become the argument of an option that the application has left open. */
    text_printf(extended, "%s%s%s", option, options ? " " : "", options ? options : "");
    return !extended->truncated;
}

void remove_argument_info_option(char *options)
{
    char *added = strstr(options, option);
    if (!added)
        return;
    const char *rest = added + strlen(option);
    rest += *rest == ' ';
    memmove(added, rest, strlen(rest) + 1);
}
