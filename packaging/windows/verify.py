"""Installing, using, upgrading and removing the Windows build."""

import shutil
import subprocess
import time
from pathlib import Path

import trial
from common import VERSION, WORK, Failure, check, check_none, environment, fails, run, say, write
from targets import Target

from windows.libraries import opens_no_console, unresolved
from windows.machine import Machine, windows

UNINSTALL_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\TacticLens"
EXTENSION_KEY = r"HKCU\Software\Classes\.tacticlens"
STUDY_KEY = r"HKCU\Software\Classes\TacticLens.Study"
SHORTCUT = "Microsoft/Windows/Start Menu/Programs/TacticLens.lnk"
SCREENSHOT = WORK / "windows-screenshot.png"


def verify(_target: Target, setup: Path, work: Path) -> None:
    with windows(work) as machine:
        if _registered(machine, UNINSTALL_KEY):
            raise Failure("TacticLens is installed here, and verifying would remove it. Uninstall it first.")
        folder = work / "Zoë Müller" / "Études de tactique 学"
        runtime = folder / "runtime"
        _install(machine, setup, folder)

        trial.self_test(machine.run, runtime / "TacticLens.exe")
        trial.import_everything(machine.run, runtime / "python.exe", work)
        study = trial.analyze_example(machine.run, runtime / "TacticLens.com", runtime / "python.exe", folder.parent)
        trial.check_missed(
            lambda: trial.self_test(machine.run, runtime / "TacticLens.com"), next(runtime.rglob("Qt6Widgets.dll"))
        )
        studies = [Path(shutil.copy(study, place / "Mon étude.tacticlens")) for place in (folder, runtime)]
        _upgrade(machine, setup, runtime)
        if machine.wine:
            _double_click(machine, setup, studies[0])
        _uninstall(machine, folder, studies)


def _install(machine: Machine, setup: Path, folder: Path) -> None:
    # NSIS wants this path without quotes, so it goes as several arguments.
    machine.run(setup, "/S", *f"/D={machine.spell(folder)}".split(" "))
    program = folder / "runtime" / "TacticLens.exe"
    check(program.exists(), "it installs to a path with spaces and accents")
    check((machine.roaming / SHORTCUT).exists(), "it has a Start-menu entry")
    check(_registered(machine, EXTENSION_KEY), "it registers .tacticlens files")
    check(opens_no_console(program), "it opens no console")
    check_none(unresolved(folder), "every linked library is shipped or is part of Windows")


def _upgrade(machine: Machine, setup: Path, runtime: Path) -> None:
    """Make the installation look like an older one, then run setup without saying where that is."""
    obsolete, changed = runtime / "Lib/site-packages/obsolete/__init__.py", runtime / "python.exe"
    write(obsolete, "")
    write(changed, "older")
    machine.run("reg", "add", UNINSTALL_KEY, "/v", "DisplayVersion", "/d", "0.0.1", "/f")
    machine.run(setup, "/S")
    listed = machine.run("reg", "query", UNINSTALL_KEY, "/v", "DisplayVersion")
    runs = machine.run(runtime / "TacticLens.com", "--version")
    replaced = changed.read_bytes() != b"older" and not obsolete.exists()
    check(replaced and VERSION in listed and VERSION in runs, "it upgrades an older version in place")


def _double_click(machine: Machine, setup: Path, study: Path) -> None:
    # Windows looks for file types among the user's too, and wine 8 only among the machine's.
    for key in (EXTENSION_KEY, STUDY_KEY):
        machine.run("reg", "copy", key, key.replace("HKCU", "HKLM"), "/s", "/f")
    nothing = subprocess.DEVNULL
    start = ("wine", "start", "/wait", machine.spell(study))
    with subprocess.Popen(
        start, env=environment(machine.wine), stdin=nothing, stdout=nothing, stderr=nothing
    ) as opened:
        try:
            search = ("timeout", "300", "xdotool", "search", "--sync", "--onlyvisible", "--name", "tude.*TacticLens")
            window = run(*search, env=machine.wine).split()[0]
            say("ok: a study opens on double-click")
            _check_refusal(machine, setup, study.parent)
            time.sleep(10)  # for the panel to finish drawing
            machine.screenshot(SCREENSHOT)
            say(f"screenshot: {SCREENSHOT}")
            run("xdotool", "windowfocus", "--sync", window, "key", "ctrl+q", env=machine.wine)
            check(opened.wait(120) == 0, "it quits cleanly")
            log = (machine.roaming.parent / "Local/TacticLens/tacticlens.log").read_text(encoding="utf-8")
            check_none((line for line in log.splitlines() if not line.endswith(" started")), "it logs no error")
        finally:
            opened.kill()


def _check_refusal(machine: Machine, setup: Path, folder: Path) -> None:
    files = set(folder.rglob("*"))
    refused = fails(lambda: machine.run(setup, "/S"))
    check(refused and set(folder.rglob("*")) == files, "setup leaves a running copy untouched")


def _uninstall(machine: Machine, folder: Path, studies: list[Path]) -> None:
    machine.run(folder / "Uninstall.exe", "/S")
    # It goes on as a copy of itself, which removes this key last.
    deadline = time.monotonic() + 300
    while _registered(machine, UNINSTALL_KEY) and time.monotonic() < deadline:
        time.sleep(2)
    left = {path for path in folder.rglob("*") if path.is_file()}
    traces = (
        _registered(machine, UNINSTALL_KEY),
        _registered(machine, EXTENSION_KEY),
        (machine.roaming / SHORTCUT).exists(),
    )
    check(left <= set(studies) and not any(traces), "it uninstalls completely")
    check(left == set(studies), "studies survive, even those saved beside the program")


def _registered(machine: Machine, key: str) -> bool:
    return not fails(lambda: machine.run("reg", "query", key))
