/* Preloaded into Python, this refuses one chosen allocation of gridwave's kernels, and notes those that they
 * have not freed. It needs glibc. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void __libc_free(void *);

char kernels[4096];  /* their folder */
long countdown;      /* the allocation that takes this to 0 is refused */
const char *refused; /* the file that asked for it */

/* A block that takes another's slot hides it, so a leak may be missed once, but none is made up. */
void *unfreed[1 << 16];
#define SLOT(block) unfreed[((size_t)(block) >> 4) % (1 << 16)]

static int is_counted(void *caller, Dl_info *place) {
    return countdown > 0 && dladdr(caller, place) && !strncmp(place->dli_fname, kernels, strlen(kernels));
}

static void forget(void *block) {
    __atomic_compare_exchange_n(&SLOT(block), &block, NULL, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

#define UNLESS_REFUSED(allocation)                                    \
    Dl_info place;                                                    \
    if (!is_counted(__builtin_return_address(0), &place))             \
        return (allocation);                                          \
    if (!__atomic_sub_fetch(&countdown, 1, __ATOMIC_SEQ_CST)) {       \
        refused = place.dli_fname;                                    \
        return NULL;                                                  \
    }                                                                 \
    void *block = (allocation);                                       \
    return SLOT(block) = block

void *malloc(size_t size) { UNLESS_REFUSED(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) { UNLESS_REFUSED(__libc_calloc(count, size)); }
void *realloc(void *old, size_t size) { UNLESS_REFUSED((forget(old), __libc_realloc(old, size))); }

void free(void *block) {
    forget(block);
    __libc_free(block);
}
