; The threads collide just when the product, which is then not used, overflows.
; expect: bug race
; options: --block 64 --grid 1 --requires 'n == 100000'
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @speculated(ptr %out, i32 %n) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %square = mul nsw i32 %n, %n
  %own = add nsw i32 %square, %t
  %small = icmp slt i32 %n, 50000
  %i = select i1 %small, i32 %own, i32 0
  %element = getelementptr inbounds i32, ptr %out, i32 %i
  store i32 %t, ptr %element, align 4 ; expect-here
  ret void
}
