// A method of a vector changes an element that a reference names.
// expect: conditional
// expect-condition: requires blockDim.x <= 256
#include <vector>

__global__ void stage() {
  __shared__ int tile[256];
  tile[threadIdx.x] = 1;
}

int main() {
  std::vector<int> sizes(1), larger(1, 512);
  int &threads = sizes[0];
  threads = 256;
  sizes = larger;
  stage<<<1, threads>>>();
}
