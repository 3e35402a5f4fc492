// Each cell holds its own counter and slots.
// expect: proved
struct Cell { unsigned count; int members[8]; };
// gpuproof: block=64 grid=any
__global__ void bin(const unsigned *cell_of, Cell *cells) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Cell &cell = cells[cell_of[i]];
  unsigned slot = atomicAdd(&cell.count, 1);
  if (slot < 8) cell.members[slot] = i;
}
