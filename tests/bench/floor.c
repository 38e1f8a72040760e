/* The floor: fork a worker, call cuInit, and print its answer without waiting for the worker's end. */
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

int main(void)
{
    int ends[2];
    int code = -1;
    if (pipe(ends) != 0)
        return 1;
    if (fork() == 0) {
        void *library = dlopen("libcuda.so.1", RTLD_LAZY);
        int (*init)(unsigned) = library ? (int (*)(unsigned))dlsym(library, "cuInit") : NULL;
        code = init ? init(0) : -1;
        _exit(write(ends[1], &code, sizeof code) < 0);
    }
    close(ends[1]);
    if (read(ends[0], &code, sizeof code) != sizeof code)
        return 1;
    printf("%d\n", code);
    return code != 0;
}
