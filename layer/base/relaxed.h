/* For atomics that only need to be whole, and order nothing else. */
#pragma once

#include <stdatomic.h>

#define LOAD(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define STORE(variable, value) atomic_store_explicit(&(variable), value, memory_order_relaxed)
