/* A gcc.exe for the judge's tests under wine. It has this machine's mingw-w64 do the work. */
#include <windows.h>

int main(int count, char **arguments) {
    typedef LONG(WINAPI * Spawn)(char *const[], int wait);
    Spawn spawn = (Spawn)(void *)GetProcAddress(GetModuleHandleA("ntdll.dll"), "__wine_unix_spawnvp");
    arguments[0] = "x86_64-w64-mingw32-gcc";
    return spawn ? spawn(arguments, TRUE) : 127;
}
