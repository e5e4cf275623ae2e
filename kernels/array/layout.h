/* What the host and the array kernels agree on. Compiled both as C and as OpenCL C. */
#ifndef HALO_ARRAY_LAYOUT_H
#define HALO_ARRAY_LAYOUT_H

/* The elements that a work-item stores: where it takes vectors, and where it is one of a group. */
#define LONG_RUN 32768
#define SHORT_RUN 4

/* The values that one of a group loads before it folds them. */
#define FOLDED_RUN 8

/* Where work-items take vectors: the most values of a line that each lane folds by itself. */
#define SHORT_LINE 32

/* An array is seen as outer x length x inner, and a line runs along the length. */
typedef struct {
    unsigned long count; /* of elements to store, or of teams */
    unsigned long out;   /* where the result starts */
    unsigned long length, inner;
    unsigned long chunks, chunk; /* a line has that many parts, of that many elements */
    unsigned long team;          /* work-items that share a part; 0 for short lines */
    unsigned long span;          /* parts that a work-item takes, where it is a group of its own */
    unsigned long halves;        /* 2 if a sum is stored with what its rounding dropped, else 1 */
    unsigned long neutral;       /* the bits of the value that a fold starts from */
} Range;

/* A transposition, as matrices whose rows become columns. Steps count elements. */
typedef struct {
    unsigned long offset, rows, columns;
    unsigned long row_step, column_step;   /* in the operand; in the result */
    unsigned long size[6], from[6], to[6]; /* the other axes, and their steps in each */
} Exchange;

#endif
