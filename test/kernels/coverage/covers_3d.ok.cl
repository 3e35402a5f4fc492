// A 3-D launch writes every voxel.
// expect: proved
// gpuproof: block=4,4,4 grid=any,any,any
// gpuproof: requires nx >= 1 && nx <= 512 && ny >= 1 && ny <= 512 && nz >= 1 && nz <= 512
// gpuproof: requires get_global_size(0) >= nx && get_global_size(1) >= ny && get_global_size(2) >= nz
// gpuproof: extent out[nx * ny * nz]
// gpuproof: covers out
__kernel void fill(__global float *out, int nx, int ny, int nz) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x < nx && y < ny && z < nz) out[(z * ny + y) * nx + x] = x;
}
