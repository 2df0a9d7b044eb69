/* The program that users start. It runs the bundled Python inside its own process, so that the taskbar,
   the Dock and "Open with" see TacticLens and not Python.

   HOME_FROM_PROGRAM and PYTHON_FROM_PROGRAM are given by launcher.py, relative to this program's folder. */
#include <Python.h>

#ifdef _WIN32
#include <windows.h>
typedef wchar_t letter;
#define main wmain
#define set_text PyConfig_SetString
#define set_arguments PyConfig_SetArgv
#define LONGEST_PATH 32768

static int beside_program(letter *path, const char *name) {
    if (!GetModuleFileNameW(NULL, path, LONGEST_PATH / 2)) return 0;
    return mbstowcs(wcsrchr(path, L'\\') + 1, name, LONGEST_PATH / 2) != (size_t)-1;
}
#else
typedef char letter;
#define set_text PyConfig_SetBytesString
#define set_arguments PyConfig_SetBytesArgv
#define LONGEST_PATH (2 * PATH_MAX)
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

static int beside_program(letter *path, const char *name) {
    char program[PATH_MAX] = "/proc/self/exe", joined[LONGEST_PATH];
#ifdef __APPLE__
    uint32_t size = sizeof program;
    if (_NSGetExecutablePath(program, &size)) return 0;
#endif
    if (!realpath(program, joined)) return 0;
    strcpy(strrchr(joined, '/') + 1, name);
    return realpath(joined, path) != NULL;
}
#endif

static void require(PyStatus status) {
    if (PyStatus_Exception(status)) Py_ExitStatusException(status);
}

int main(int count, letter **arguments) {
    static letter home[LONGEST_PATH], python[LONGEST_PATH];
    if (!beside_program(home, HOME_FROM_PROGRAM) || !beside_program(python, PYTHON_FROM_PROGRAM)) {
        fputs("TacticLens cannot find its own files. Please install it again.\n", stderr);
        return 1;
    }

    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    config.isolated = 1;       /* No other Python's settings or packages reach this one. */
    config.parse_argv = 0;     /* The arguments are the application's. */
    config.write_bytecode = 0; /* The installation is sealed. */
    require(set_arguments(&config, count, arguments));
    require(set_text(&config, &config.home, home));
    require(set_text(&config, &config.executable, python));
    require(PyConfig_SetString(&config, &config.run_module, L"app.cli.main"));
    require(Py_InitializeFromConfig(&config));
    PyConfig_Clear(&config);
    return Py_RunMain();
}
