// What a kernel needs so that the host can edit its PTX (see ptx.go). NVIDIA only.

// Declares `name`, a pointer to PTXEdit.LocalBytes of local memory aligned to 1024.
// The empty asm hides the placeholder's bounds from the optimiser.
#define WIDE_LOCAL(type, name)                                             \
  __local uchar name##_placeholder[1024] __attribute__((aligned(1024)));   \
  __local type *name = (__local type *)name##_placeholder;                 \
  __asm__ volatile("" : "+l"(name))

// One instruction that plain sm_90 rejects. It is a comment until the edit.
#define SM90A(instruction) "//sm_90a " instruction "\n"

// The address of local memory as PTX instructions take it.
#define SHARED(pointer) ((uint)(size_t)(pointer))
