/* Compensated sums, of scalars or vectors. The sum is high + low. */

/* Knuth's two-sum: low takes exactly what the rounding of high drops. */
#define ADD_EXACTLY(type, high, low, x)                                                            \
    do {                                                                                           \
        type added = (x), rounded = (high) + added, taken = rounded - (high);                      \
        (low) += ((high) - (rounded - taken)) + (added - taken);                                   \
        (high) = rounded;                                                                          \
    } while (0)

/* low is NaN once high is not finite, and then high alone is the sum. */
#define TRUSTED(type, low) ((low) == (low) ? (low) : (type)0)
