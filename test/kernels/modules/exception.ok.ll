; As Julia writes a checked subscript. The directives are in gpuproof.toml.
; expect: proved
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @_Z10scale_view13CuDeviceArray({ i64, i32 } %state, { ptr addrspace(1), i64 } %"view::CuDeviceArray") {
entry:
  %base = extractvalue { ptr addrspace(1), i64 } %"view::CuDeviceArray", 0
  %length = extractvalue { ptr addrspace(1), i64 } %"view::CuDeviceArray", 1
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %b = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %t64 = zext i32 %t to i64
  %b64 = zext i32 %b to i64
  %first = shl nuw nsw i64 %b64, 6
  %i = or disjoint i64 %first, %t64
  %inside = icmp ult i64 %i, %length
  br i1 %inside, label %scale, label %fail

fail:
  call fastcc void @julia_throw_boundserror({ i64, i32 } %state)
  unreachable

scale:
  %bytes = shl i64 %i, 3
  %element = getelementptr i8, ptr addrspace(1) %base, i64 %bytes
  %value = load double, ptr addrspace(1) %element, align 8
  %root = call double @__nv_sqrt(double %value)
  store double %root, ptr addrspace(1) %element, align 8
  ret void
}

define internal fastcc void @julia_throw_boundserror({ i64, i32 } %state) noreturn {
  %address = extractvalue { i64, i32 } %state, 0
  %message = inttoptr i64 %address to ptr
  store i32 1, ptr %message, align 4
  call fastcc void @gpu_signal_exception({ i64, i32 } %state)
  call void asm sideeffect "exit;", ""()
  unreachable
}

define internal fastcc void @gpu_signal_exception({ i64, i32 } %state) {
  ret void
}

declare double @__nv_sqrt(double)
