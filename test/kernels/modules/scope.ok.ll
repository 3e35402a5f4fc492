; expect: proved
; options: --block 64 --grid 2
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @count(ptr %total) {
  %old = atomicrmw add ptr %total, i32 1 syncscope("device") monotonic, align 4
  ret void
}
