/* Preloaded, it spoils the program's file operation number SABOTAGE_AT, and creates the file `sabotaged`.
 * SABOTAGE is `kill`, `once` (the disk is full for a moment) or `full` (it stays so). */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

static long operations;

/* The tool writes the files. The program that starts it, and the runs that it starts, are left alone. */
static int is_tool(void) { return strcmp(program_invocation_short_name, "sametick-tool") == 0; }

__attribute__((constructor)) static void stop_at_the_tool(void) {
  if (is_tool()) unsetenv("LD_PRELOAD");
}

static int mode_is(const char* mode) {
  const char* given = getenv("SABOTAGE");
  return given != NULL && strcmp(given, mode) == 0;
}

static int is_due(void) {
  if (!is_tool()) return 0;
  const char* given = getenv("SABOTAGE_AT");
  const long past = __atomic_add_fetch(&operations, 1, __ATOMIC_SEQ_CST) - (given != NULL ? atol(given) : 0);
  return past == 0 || (past > 0 && mode_is("full"));
}

static int spoil(void) {
  close(open("sabotaged", O_CREAT | O_WRONLY, 0600));
  if (mode_is("kill")) raise(SIGKILL);
  errno = ENOSPC;
  return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved. */
FILE* fopen(const char* path, const char* mode) {
  if (mode[0] == 'r' || !is_due()) return REAL(fopen)(path, mode);
  spoil();
  return NULL;
}

size_t fwrite(const void* items, size_t size, size_t count, FILE* file) {
  if (file == stderr || !is_due()) return REAL(fwrite)(items, size, count, file);
  const size_t written = REAL(fwrite)(items, size, count / 2, file);
  spoil();
  return written;
}

int fclose(FILE* file) {
  const int result = REAL(fclose)(file);
  return is_due() ? spoil() : result;
}

int fsync(int descriptor) { return is_due() ? spoil() : REAL(fsync)(descriptor); }
int rename(const char* from, const char* to) { return is_due() ? spoil() : REAL(rename)(from, to); }
int mkdir(const char* path, mode_t mode) { return is_due() ? spoil() : REAL(mkdir)(path, mode); }
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
