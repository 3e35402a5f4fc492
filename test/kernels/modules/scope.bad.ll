; The scope leaves out the other block.
; expect: bug race
; options: --block 64 --grid 2
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @count(ptr %total) {
  %old = atomicrmw add ptr %total, i32 1 syncscope("block") monotonic, align 4 ; expect-here
  ret void
}
