/* What the fakes know of images and of the kernel `add(a, b, sum, count)`. */

#include <elf.h>

static int is_image_for(const void *image, int machine) {
  return !memcmp(image, ELFMAG, SELFMAG) && ((const Elf64_Ehdr *)image)->e_machine == machine;
}

/* An image's names lie before its section headers. */
static int image_names(const void *image, const char *name) {
  return memmem(image, ((const Elf64_Ehdr *)image)->e_shoff, name, strlen(name) + 1) != NULL;
}

static void run_add(unsigned threads, void **arguments) {
  float *a = *(float **)arguments[0], *b = *(float **)arguments[1], *sum = *(float **)arguments[2];
  for (unsigned index = 0; index < threads && index < *(unsigned *)arguments[3]; index++)
    sum[index] = a[index] + b[index];
}
