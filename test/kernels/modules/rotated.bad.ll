; With no guard, the first iteration runs whatever the test says.
; expect: bug bounds
target triple = "spir64-unknown-unknown"

define spir_kernel void @increment(ptr addrspace(1) %data, i32 %n) {
entry:
  %first = call spir_func i64 @_Z13get_global_idj(i32 0)
  br label %body

body:
  %wide = phi i64 [ %first, %entry ], [ %sum, %body ]
  %i = and i64 %wide, 4294967295
  %element = getelementptr inbounds i32, ptr addrspace(1) %data, i64 %i
  %old = load i32, ptr addrspace(1) %element, align 4 ; expect-here
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %element, align 4
  %stride = call spir_func i64 @_Z15get_global_sizej(i32 0)
  %sum = add i64 %stride, %i
  %next = trunc i64 %sum to i32
  %more = icmp ugt i32 %n, %next
  br i1 %more, label %body, label %done

done:
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z15get_global_sizej(i32)
