// The transpose needs a group that fits the tile both ways.
// The barrier is missing, which no size excuses.
// expect: bug race
__kernel void flip(__global float *data) {
  __local float tile[16][17];
  int x = get_local_id(0), y = get_local_id(1);
  size_t i = get_group_id(0) * 256 + y * 16 + x;
  tile[y][x] = data[i]; // expect-here
  data[i] = tile[x][y]; // expect-here
}
