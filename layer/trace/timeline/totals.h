/* The table of the time that each kernel took and the bytes that each kind of transfer moved. */
#pragma once

/* Reads a timeline back, so that the table covers all of its processes, also those that crashed. */
void totals_print(int descriptor);
