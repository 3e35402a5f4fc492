; The guard lets the product through.
; expect: bug overflow
; options: --block 64 --grid 1 --requires 'n == 100000'
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @speculated(ptr %out, i32 %n) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %square = mul nsw i32 %n, %n ; expect-here
  %i = add nsw i32 %square, %t
  %small = icmp slt i32 %n, 1000000
  br i1 %small, label %write, label %done

write:
  %element = getelementptr inbounds i32, ptr %out, i32 %i
  store i32 0, ptr %element, align 4
  br label %done

done:
  ret void
}
