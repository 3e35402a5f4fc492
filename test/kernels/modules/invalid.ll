; expect: error
; expect-message: the LLVM module is broken: Instruction does not dominate all uses
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @broken(ptr %out) {
  store i32 %sum, ptr %out
  %sum = add i32 1, 2
  ret void
}
