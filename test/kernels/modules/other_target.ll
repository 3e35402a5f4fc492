; expect: error
; expect-message: the module is for 'amdgcn-amd-amdhsa'
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @empty() {
  ret void
}
