; expect: error
; expect-message: use of undefined value '%sum'
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @broken(ptr %out) {
  store i32 %sum, ptr %out ; expect-here
  ret void
}
