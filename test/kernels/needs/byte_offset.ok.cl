// An unsigned offset of 64 bits is no negative one.
// expect: proved
// expect-need: 'data' has at least offset + 64 elements
// expect-need: offset < 2^63
// gpuproof: block=64 grid=1
kernel void clear(global char *data, ulong offset) {
  data += offset;
  data[get_local_id(0)] = 0;
}
