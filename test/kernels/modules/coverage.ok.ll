; The directives in gpuproof.toml speak of the launch, and ask for coverage.
; expect: proved
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @fill_rows(ptr %out, i32 %n) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %b = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = shl nsw i32 %b, 6
  %i = add nsw i32 %first, %t
  %limit = sub nsw i32 %n, 0
  %inside = icmp slt i32 %i, %limit
  br i1 %inside, label %write, label %done

write:
  %element = getelementptr i32, ptr %out, i32 %i
  store i32 0, ptr %element, align 4
  br label %done

done:
  ret void
}
