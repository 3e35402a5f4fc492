; A function with no arguments that touches no memory may still depend on its caller.
; expect: unknown
; expect-message: whose definition is missing
target triple = "spir64-unknown-unknown"

define spir_kernel void @own_index(ptr addrspace(1) %out) {
  %i = call spir_func i64 @index_of_thread() memory(none) ; expect-here
  %element = getelementptr i64, ptr addrspace(1) %out, i64 %i
  store i64 %i, ptr addrspace(1) %element, align 8
  ret void
}

declare spir_func i64 @index_of_thread() memory(none)
