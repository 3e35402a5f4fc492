// Spreads the smallest label along each run of equal colour until a whole pass
// changes nothing. All writers of the flag in one pass store the same value.
// Work-item 0 clears the flag for the next pass while others still have to read
// it. One that reads too late would also leave the loop alone.
// expect: bug race
// expect: bug divergence
// checked: Oclgrind 21.10 reports it
#define WG 64

// gpuproof: block=64 grid=any
__kernel void label_runs(__global const int *colour, __global int *out) {
  __local int shade[WG], label[WG];
  __local int changed;
  int t = get_local_id(0);
  shade[t] = colour[get_global_id(0)];
  label[t] = t;
  int again;
  do {
    if (t == 0)
      changed = 0;    // expect-here
    barrier(CLK_LOCAL_MEM_FENCE); // expect-here
    int least = label[t];
    if (t > 0 && shade[t - 1] == shade[t])
      least = min(least, label[t - 1]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (least < label[t]) {
      label[t] = least;
      changed = 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    again = changed;  // expect-here
  } while (again); // expect-here
  out[get_global_id(0)] = label[t];
}
