; As SYCL and Julia call SPIR-V's own built-ins.
; expect: proved
; options: --block 64 --grid 1 --checks race,bounds,divergence
target triple = "spir64-unknown-unknown"

@__spirv_BuiltInLocalInvocationId = external addrspace(1) constant <3 x i64>, align 32
@tile = internal addrspace(3) global [64 x i32] undef, align 4

define spir_kernel void @_ZTS7Reverse(ptr addrspace(1) %_arg_data) {
  %ids = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInLocalInvocationId, align 32
  %t = extractelement <3 x i64> %ids, i64 0
  %generic = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
  %slot = getelementptr i32, ptr addrspace(4) %generic, i64 %t
  %own = getelementptr i32, ptr addrspace(1) %_arg_data, i64 %t
  %value = load i32, ptr addrspace(1) %own, align 4
  store i32 %value, ptr addrspace(4) %slot, align 4
  call spir_func void @_Z22__spirv_ControlBarrierjjj(i32 2, i32 2, i32 272)
  %mirror = sub i64 63, %t
  %other = getelementptr i32, ptr addrspace(4) %generic, i64 %mirror
  %result = load i32, ptr addrspace(4) %other, align 4
  store i32 %result, ptr addrspace(1) %own, align 4
  ret void
}

declare spir_func void @_Z22__spirv_ControlBarrierjjj(i32, i32, i32)
