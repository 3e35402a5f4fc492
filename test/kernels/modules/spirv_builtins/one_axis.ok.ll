; It loads the indices along all axes, but uses only the first, so the launch has one dimension.
; expect: proved
target triple = "spir64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) global <3 x i64>, align 32

define spir_kernel void @number(ptr addrspace(1) %out) {
  %ids = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, align 32
  %i = extractelement <3 x i64> %ids, i64 0
  %element = getelementptr i64, ptr addrspace(1) %out, i64 %i
  %old = load i64, ptr addrspace(1) %element, align 8
  %new = add i64 %old, %i
  store i64 %new, ptr addrspace(1) %element, align 8
  ret void
}
