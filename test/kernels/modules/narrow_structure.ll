; Where the length lies depends on the size of a pointer.
; expect: unknown
; expect-message: a pointer of 32 bits in a structure
target triple = "spir-unknown-unknown"

define spir_kernel void @clear(ptr byval({ ptr addrspace(1), i32 }) %view) { ; expect-here
  ret void
}
