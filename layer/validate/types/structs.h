/* Reports a host's struct that is laid out differently from the kernel's. */
#pragma once

#include "call/finding.h"
#include "objects/content.h"
#include "objects/signature.h"

/* For a value or for the contents of a buffer. Returns an open finding if they differ, for the caller to close. */
struct finding *check_struct(struct call *call, struct signature *signature, cl_uint index, struct content content);

/* Adds the first difference, if there is one, to a finding about the size of a value. `record` may be NULL. */
void note_struct_difference(struct finding *finding, const struct signature *signature, cl_uint index,
                            const struct host_type *record);
