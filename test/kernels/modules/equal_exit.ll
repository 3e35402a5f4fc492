; The loop tests for equality at its end, so with a count of 0 it does not run 0 times.
; expect: unknown
; expect-message: a loop that ends only when its counter wraps
; options: --block 1 --grid 1 --requires 'n == 0'
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @clear(ptr %out, i32 %n) {
entry:
  br label %body ; expect-here

body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %element = getelementptr i32, ptr %out, i32 %i
  store i32 0, ptr %element, align 4
  %next = add i32 %i, 1
  %last = icmp eq i32 %next, %n
  br i1 %last, label %done, label %body

done:
  ret void
}
