/* For those who work on the front end: takes a request from the command line, and prints the reply. */
#pragma once

/* Returns the exit status. */
int run_by_hand(char **arguments);
