; The directive in gpuproof.toml names no parameter.
; expect: error
; expect-message: undeclared identifier 'count'
target triple = "spir64-unknown-unknown"

define spir_kernel void @misnamed(ptr addrspace(1) %0, i32 %1) {
  ret void
}
