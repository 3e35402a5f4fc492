; The loop runs into the next thread's row, and past the last.
; expect: bug race
; expect: bug bounds
; options: --block 64 --grid 1
target triple = "spir-unknown-unknown"

@walk.rows = internal addrspace(3) global [256 x i32] undef, align 16

define spir_kernel void @walk(ptr addrspace(1) %out) {
entry:
  %t = call spir_func i32 @_Z12get_local_idj(i32 0)
  %start = shl i32 %t, 4
  %row = getelementptr i8, ptr addrspace(3) @walk.rows, i32 %start
  %end = getelementptr i8, ptr addrspace(3) %row, i32 20
  br label %fill

fill:
  %at = phi ptr addrspace(3) [ %row, %entry ], [ %next, %fill ]
  store i32 %t, ptr addrspace(3) %at, align 4 ; expect-here
  %next = getelementptr i8, ptr addrspace(3) %at, i32 4
  %last = icmp eq ptr addrspace(3) %next, %end
  br i1 %last, label %sum, label %fill

sum:
  call spir_func void @_Z7barrierj(i32 1)
  %lanes = load <4 x i32>, ptr addrspace(3) %row, align 16
  %largest = call i32 @llvm.vector.reduce.umax.v4i32(<4 x i32> %lanes)
  %frozen = freeze i32 %t
  %i = call i32 @llvm.umin.i32(i32 %frozen, i32 63)
  %element = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %largest, ptr addrspace(1) %element, align 4
  ret void
}

declare spir_func i32 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)
