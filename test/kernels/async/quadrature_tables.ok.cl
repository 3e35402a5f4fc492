// Each source gets a quadrature from tables, with a branch on the distance, in swapped buffers that
// the host sizes. A barrier ends a round.
// expect: proved
typedef struct { double corner[9], weight; } Panel;
__constant double nodes[7] = {0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9};

double influence(Panel panel, const double *target) {
  double sum = 0, point[3];
  for (int a = 0; a < 7; a++)
    for (int b = 0; b <= 6; b++) {
      double squared = 0;
      for (int axis = 0; axis < 3; axis++) {
        point[axis] = panel.corner[axis] + nodes[a] * panel.corner[3 + axis] + nodes[b] * panel.corner[6 + axis];
        squared += (point[axis] - target[axis]) * (point[axis] - target[axis]);
      }
      if (squared > 1e-12) sum += panel.weight * exp(-squared) / sqrt(squared);
    }
  return sum;
}

__kernel void potential(__global const double *panels, __global double *out, __local double *now,
                        __local double *later, uint tiles) {
  const size_t size = get_local_size(0);
  double sum = 0, target[3] = {get_global_id(0), 1, 2};
  event_t copy = async_work_group_copy(now, panels, 10 * size, 0);
  wait_group_events(1, &copy);
  for (uint tile = 1; tile < tiles; tile++) {
    copy = async_work_group_copy(later, panels + tile * 10 * size, 10 * size, 0);
    for (size_t j = 0; j < size; j++) sum += influence(((__local Panel *)now)[j], target);
    wait_group_events(1, &copy);
    barrier(CLK_LOCAL_MEM_FENCE);
    __local double *spent = now;
    now = later;
    later = spent;
  }
  out[get_global_id(0)] = sum;
}
