; Only those that have read a value write it.
; expect: proved
; options: --block 64 --grid 1
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @first_half(ptr %in, ptr %out) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %reads = icmp ult i32 %t, 32
  br i1 %reads, label %read, label %join

read:
  %from = getelementptr i32, ptr %in, i32 %t
  %loaded = load i32, ptr %from, align 4
  br label %join

join:
  %value = phi i32 [ undef, %entry ], [ %loaded, %read ]
  %writes = icmp ult i32 %t, 32
  br i1 %writes, label %write, label %done

write:
  %to = getelementptr i32, ptr %out, i32 %t
  store i32 %value, ptr %to, align 4
  br label %done

done:
  ret void
}
