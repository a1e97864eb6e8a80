/* Does what a request asks: see source/protocol.h. */
#pragma once

#include "request.h"

struct text reply_to(const struct request *request);
