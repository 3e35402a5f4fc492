// A group has no such member.
// expect: error
// expect-message: 'synch'
#include <cooperative_groups.h>
__global__ void meet() { cooperative_groups::this_thread_block().synch(); }
