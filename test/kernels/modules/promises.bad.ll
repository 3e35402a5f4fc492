; Each promise would rule out the thread that writes past the end, and none is taken on trust.
; expect: bug bounds
; options: --block 65 --grid 1
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef, align 4

define ptx_kernel void @promises() {
  %t = call noundef range(i32 0, 64) i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !range !0
  %small = icmp samesign ult i32 %t, 64
  call void @llvm.assume(i1 %small)
  %top = shl nuw i32 %t, 26
  %slot = getelementptr inbounds nuw [64 x i32], ptr addrspace(3) @tile, i32 0, i32 %t
  store i32 %top, ptr addrspace(3) %slot, align 4 ; expect-here
  ret void
}

!0 = !{i32 0, i32 64}
