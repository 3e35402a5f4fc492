// A member that is not built in, in an instance of a template.
// expect: unknown
// expect-message: 'get_type'
#include <cooperative_groups.h>
template <class Group> __device__ int kindOf(Group group) { return group.get_type(); }
__global__ void kind(int *out) { out[threadIdx.x] = kindOf(cooperative_groups::this_thread_block()); } // expect-here
