#error "mma.h is for NVIDIA's tensor cores, and does not compile for AMD. Take the product from Api::blas, or give the kernel a plain path behind #ifdef __HIP__."
