/* Names for objects and pointers that are the same from one run to the next. */
#pragma once

#include "call/decode.h"

/* "buffer#3 'input'": the third buffer of the process, and the variable that the program stored it in. Returns the 3.
 */
unsigned long write_stable_name(struct text *text, struct object *object);

/* The same with an offset into it, whether it is released and, if the options ask for it, its address. */
void write_record_name(struct text *text, struct object *object, size_t offset);
void write_object_name(const struct decoder *decoder, const void *handle);

/* A pointer into an SVM allocation is named like that, and any other is "host". */
void write_pointer_name(const struct decoder *decoder, const void *pointer);

/* After each call. Hold no lock here, or when any other object is named for the first time. */
void name_new_objects(struct call *call);
