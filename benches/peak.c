/* Multiplies and adds in registers of BYTES bytes, with enough independent sums to keep every unit busy. */
typedef float vector __attribute__((vector_size(BYTES)));

enum { SUMS = 12 };

/* Returns the number of float32 operations that it did, and stores their result so that none is left out. */
double multiply_add(long rounds, const float *start, float *result) {
    vector sums[SUMS], zero = {0}, factor = zero + start[0], term = zero + start[1];
    for (int i = 0; i < SUMS; i++) sums[i] = zero + start[2 + i];
    for (long round = 0; round < rounds; round++) {
#pragma GCC unroll 12
        for (int i = 0; i < SUMS; i++) sums[i] = sums[i] * factor + term;
    }
    for (int i = 0; i < SUMS; i++) zero += sums[i];
    for (unsigned lane = 0; lane < BYTES / sizeof(float); lane++) *result += zero[lane];
    return 2.0 * (double)rounds * SUMS * (BYTES / sizeof(float));
}
