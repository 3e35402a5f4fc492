// Each work-item owns one cell in every plane of a field whose planes are CELLS apart. The host launches CELLS work-items.
// Right for every launch of at most CELLS work-items, which is the condition to find.
// expect: conditional
// expect-condition: requires get_global_size(0) <= 4096
#define CELLS 4096
#define AT(field, plane) field[(plane) * CELLS + get_global_id(0)]
__kernel void react(__global float *rate, float heat) {
  AT(rate, 0) = heat * AT(rate, 1);
  AT(rate, 1) = 0.5f * heat;
}
