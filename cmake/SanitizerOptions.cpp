// The defaults of ASan and UBSan in a sanitized build.

// Reports go to files, since a worker's failure may pass for an expected `unknown`. The process
// then aborts, since the usual exit status of 1 would mean a bug in a kernel.
#define GPUPROOF_REPORTING "abort_on_error=1:log_path='" GPUPROOF_REPORTS "/report'"

extern "C" const char *__asan_default_options() {
  // LLVM's inlined allocators poison memory that its uninstrumented library then hands out.
  // Crashes and failed allocations are for the limits on workers to deal with, as in any build.
  // LLVM replaces a thread's signal stack, which ASan would try to unmap when the thread ends.
  return GPUPROOF_REPORTING ":allow_user_poisoning=0:handle_segv=0:allocator_may_return_null=1"
                            ":use_sigaltstack=0";
}

extern "C" const char *__ubsan_default_options() {
  return GPUPROOF_REPORTING ":print_stacktrace=1";
}
