/* RCCL reads the kernel driver's topology. With this preloaded, it reads $PRETEND_HSA_TOPOLOGY instead. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>

static const char *redirected(const char *path, char *room) {
    static const char KERNELS[] = "/sys/class/kfd/kfd/topology";
    const char *ours = getenv("PRETEND_HSA_TOPOLOGY");
    if (!ours || !path || strncmp(path, KERNELS, strlen(KERNELS))) return path;
    if (strlen(ours) + strlen(path) >= PATH_MAX) return path;
    return strcat(strcpy(room, ours), path + strlen(KERNELS));
}

#define REDIRECT(Result, name) \
    Result name(const char *path, void *more) { \
        char room[PATH_MAX]; \
        Result (*real)(const char *, void *) = dlsym(RTLD_NEXT, #name); \
        return real(redirected(path, room), more); \
    }

REDIRECT(void *, opendir)
REDIRECT(void *, fopen)
REDIRECT(void *, fopen64)
REDIRECT(int, stat)
