/* The device's half of division.c. */

FOCAL_INLINE void focal_divides_by_zero(FOCAL_SITE)
{
    focal_fail(FOCAL_AT_SITE, FOCAL_DIVISION_BY_ZERO, FOCAL_NO_OBJECT, 0, 0, 0);
}

/* For a scalar, or one component of a vector. */
#define FOCAL_REPLACE_ZERO(divisor) (divisor ? 0 : (divisor = 1))
