// An axis that is chosen through an argument opens only that dimension.
// expect: proved
size_t along(int axis) { return get_global_id(axis); }
__kernel void count(__global int *out) { out[along(0)] += 1; }
