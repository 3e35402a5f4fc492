; In the words of an older LLVM, with annotations and the old barrier.
; expect: proved
; options: --grid 1
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x float] undef, align 4

define void @reverse(ptr addrspace(1) %data) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr inbounds float, ptr addrspace(1) %data, i32 %t
  %value = load float, ptr addrspace(1) %own, align 4
  %slot = getelementptr inbounds [64 x float], ptr addrspace(3) @tile, i32 0, i32 %t
  store float %value, ptr addrspace(3) %slot, align 4
  call void @llvm.nvvm.barrier0()
  %mirror = xor i32 %t, 63
  %other = getelementptr inbounds [64 x float], ptr addrspace(3) @tile, i32 0, i32 %mirror
  %result = load float, ptr addrspace(3) %other, align 4
  store float %result, ptr addrspace(1) %own, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier0()

!nvvm.annotations = !{!0}
!0 = !{ptr @reverse, !"kernel", i32 1, !"reqntidx", i32 64}
