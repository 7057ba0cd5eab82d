/* relay PROGRAM [ARGUMENT...]: passes standard input on through a pipe of Windows' own. Wine hands
 * a program the host's pipe, into which it cannot look as it could on Windows. */
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <windows.h>

static int source, ends[2];

static DWORD WINAPI pass_on(void *unused) {
    (void)unused;
    char bytes[4096];
    int count = 0;
    while ((count = _read(source, bytes, sizeof bytes)) > 0) _write(ends[1], bytes, count);
    return _close(ends[1]);
}

static BOOL WINAPI leave_to_the_program(DWORD event) { return event == CTRL_C_EVENT; }

int wmain(int count, wchar_t **words) {
    _setmode(0, O_BINARY);
    source = _dup(0);
    if (count < 2 || _pipe(ends, 1 << 16, O_BINARY | O_NOINHERIT) != 0) return 99;
    _dup2(ends[0], 0);
    SetConsoleCtrlHandler(leave_to_the_program, TRUE);
    const intptr_t program = _wspawnv(P_NOWAIT, words[1], (const wchar_t *const *)words + 1);
    CreateThread(NULL, 0, pass_on, NULL, 0, NULL);
    int status = 99;
    _cwait(&status, program, 0);
    return TerminateProcess(GetCurrentProcess(), status); /* the other thread may be reading */
}
