/* The device's half of joins.c. */

#ifdef POCL_DEVICE_ADDRESS_BITS
#define FOCAL_JOIN __asm__ volatile("")
#else
#define FOCAL_JOIN
#endif
