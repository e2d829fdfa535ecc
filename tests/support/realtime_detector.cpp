#include "tests/support/realtime_detector.hpp"

#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>

#ifdef GHOSTNOTE_SANITIZED
#define GN_DETECTS 0
#else
#define GN_DETECTS 1
#endif

namespace {
thread_local bool watching = false;
thread_local int violations_seen = 0;
}  // namespace

#if GN_DETECTS
// NOLINTBEGIN(bugprone-macro-parentheses)
// Stands in for a function of the C library, counts the call and passes it on.
#define GN_WATCH(result, name, parameters, arguments)                                    \
  extern "C" result name parameters {                                                    \
    violations_seen += watching ? 1 : 0;                                                 \
    static const auto real = reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name)); \
    return real arguments;                                                               \
  }
// dlsym allocates, so these go by glibc's own names.
#define GN_WATCH_HEAP(result, name, real, parameters, arguments) \
  extern "C" result real parameters;                             \
  extern "C" result name parameters {                            \
    violations_seen += watching ? 1 : 0;                         \
    return real arguments;                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

GN_WATCH_HEAP(void*, malloc, __libc_malloc, (size_t size), (size))
GN_WATCH_HEAP(void*, calloc, __libc_calloc, (size_t count, size_t size), (count, size))
GN_WATCH_HEAP(void*, realloc, __libc_realloc, (void* old, size_t size), (old, size))
GN_WATCH_HEAP(void*, aligned_alloc, __libc_memalign, (size_t align, size_t size), (align, size))
GN_WATCH_HEAP(void, free, __libc_free, (void* old), (old))
GN_WATCH(int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex))
GN_WATCH(int, sem_wait, (sem_t * semaphore), (semaphore))
GN_WATCH(int, nanosleep, (const timespec* wanted, timespec* left), (wanted, left))
GN_WATCH(int, poll, (pollfd * files, nfds_t count, int timeout), (files, count, timeout))
GN_WATCH(size_t, fwrite, (const void* data, size_t size, size_t count, FILE* file),
         (data, size, count, file))
#endif

namespace ghostnote {

RealtimeDetector::RealtimeDetector() {
  violations_seen = 0;
  watching = true;
}
RealtimeDetector::~RealtimeDetector() { watching = false; }
int RealtimeDetector::violations() const { return violations_seen; }
bool RealtimeDetector::available() { return GN_DETECTS != 0; }

}  // namespace ghostnote
