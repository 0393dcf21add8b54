// Stands in for bcryptprimitives.dll, which Wine 8 lacks. Rust's standard library takes its random
// numbers from it. Only the tests use this.

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T size) {
    return RtlGenRandom(bytes, (ULONG)size);
}
