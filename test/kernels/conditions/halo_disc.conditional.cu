// Sums a disc around each cell. Nothing says how large a block is; the tile only fits 16 by 16.
// expect: conditional
// expect-condition: block=16,16
constexpr int kPatch = 16, kReach = 4, kTile = kPatch + 2 * kReach, kMap = 1024;

template <typename T> struct Grid2D {
  T *cells;
  int pitch;
  __device__ T &at(int y, int x) const { return cells[y * pitch + x]; }
};

__device__ void fill_square(Grid2D<const unsigned char> map, Grid2D<unsigned char> tile, int top,
                            int left, int shift_y, int shift_x) {
  int y = threadIdx.y + shift_y, x = threadIdx.x + shift_x;
  bool inside = top + y >= 0 && top + y < kMap && left + x >= 0 && left + x < kMap;
  tile.at(y, x) = inside ? map.at(top + y, left + x) : 0;
}

// gpuproof: requires top >= 0 && top <= kMap - kPatch && left >= 0 && left <= kMap - kPatch
// gpuproof: extent flat[kMap * kMap]
// gpuproof: extent totals[kMap * kMap]
__global__ void count_flat(const unsigned char *flat, short *totals, int top, int left) {
  __shared__ unsigned char storage[kTile * kTile];
  Grid2D<const unsigned char> map{flat, kMap};
  Grid2D<unsigned char> tile{storage, kTile};
  for (int corner = 0; corner < 4; ++corner)
    fill_square(map, tile, top - kReach, left - kReach, corner / 2 * 2 * kReach,
                corner % 2 * 2 * kReach);
  __syncthreads();
  int y = threadIdx.y, x = threadIdx.x, total = 0;
  for (int dy = -kReach; dy <= 2 * kReach; ++dy)
    for (int dx = -kReach; dx <= 2 * kReach; ++dx)
      if (dx * dx + dy * dy <= kReach * kReach)
        total += tile.at(y + dy + kReach, x + dx + kReach);
  totals[(top + y) * kMap + left + x] = total;
}
