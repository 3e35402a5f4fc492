// The transpose needs a group that fits the tile both ways.
// expect: conditional
// expect-condition: block=16,16
__kernel void flip(__global float *data) {
  __local float tile[16][17];
  int x = get_local_id(0), y = get_local_id(1);
  size_t i = get_group_id(0) * 256 + y * 16 + x;
  tile[y][x] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = tile[x][y];
}
