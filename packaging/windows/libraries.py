"""What a bundle's Windows binaries ask of the system."""

import re
from collections.abc import Iterator
from pathlib import Path

import pefile

# Wine has its own copies of libraries that Windows lacks, such as msvcp140.dll, so running there is not enough.
PART_OF_WINDOWS_10 = re.compile(
    r"(api-ms-win-.*|advapi32|authz|bcrypt|bcryptprimitives|combase|comctl32|comdlg32|crypt32|d3d(9|11|12)|dbghelp|dwmapi"
    r"|dwrite|dxgi|gdi32|icuuc|imm32|iphlpapi|kernel32|mpr|netapi32|ntdll|ole32|oleaut32|pdh|powrprof|propsys|psapi"
    r"|rpcrt4|secur32|setupapi|shell32|shlwapi|uiautomationcore|user32|userenv|uxtheme|version|winmm|ws2_32|wtsapi32"
    r")\.dll|winspool\.drv"
)


def unresolved(runtime: Path) -> Iterator[str]:
    binaries = [path for path in runtime.rglob("*") if path.suffix in (".dll", ".pyd", ".exe", ".com")]
    shipped = {path.name.lower() for path in binaries}
    for path in binaries:
        with pefile.PE(path, fast_load=True) as binary:
            binary.parse_data_directories(
                [pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]], import_dllnames_only=True
            )
            names = {entry.dll.decode().lower() for entry in getattr(binary, "DIRECTORY_ENTRY_IMPORT", ())}
        yield from (f"{path.name} needs {name}" for name in names - shipped if not PART_OF_WINDOWS_10.fullmatch(name))


def opens_no_console(program: Path) -> bool:
    with pefile.PE(program, fast_load=True) as binary:
        return binary.OPTIONAL_HEADER.Subsystem == pefile.SUBSYSTEM_TYPE["IMAGE_SUBSYSTEM_WINDOWS_GUI"]
