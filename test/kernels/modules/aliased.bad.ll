; The optimiser took the pointers to differ, but gpuproof.toml says that they may be one.
; expect: bug race
target triple = "spir64-unknown-unknown"

define spir_kernel void @shift_in_place(ptr addrspace(1) noalias readonly %in, ptr addrspace(1) noalias %out) {
  %t = call spir_func i64 @_Z12get_local_idj(i32 0)
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %t
  %own = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %t
  %from = getelementptr inbounds nuw i8, ptr addrspace(1) %own, i64 4
  %value = load i32, ptr addrspace(1) %from, align 4 ; expect-here
  store i32 %value, ptr addrspace(1) %to, align 4 ; expect-here
  ret void
}

declare spir_func i64 @_Z12get_local_idj(i32)
