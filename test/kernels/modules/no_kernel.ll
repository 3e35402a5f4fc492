; expect: error
; expect-message: no kernel
target triple = "nvptx64-nvidia-cuda"

define void @helper() {
  ret void
}
