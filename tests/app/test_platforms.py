"""What Windows and macOS do to Qt, imitated in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from core.study.file import save
from core.study.model import Study

ROOT = Path(__file__).parents[2]

# As on Windows, Qt finds fonts only if it is told their folder before it starts. As there and on a Mac, no font
# stands for "Sans Serif". DejaVu Sans Mono is renamed to be the system's own font.
WITH_FOREIGN_FONTS = """
import os, pathlib, sys
from PySide6 import QtWidgets

class Foreign(QtWidgets.QApplication):
    def __init__(self, arguments):
        pathlib.Path(os.environ["FONTCONFIG_FILE"]).write_text(
            f"<fontconfig><dir>{os.environ.get('QT_QPA_FONTDIR', '/nowhere')}</dir>"
            f"<cachedir>{os.environ['SYSTEMROOT']}/cache</cachedir>"
            "<match target='scan'><test name='family'><string>DejaVu Sans Mono</string></test>"
            f"<edit name='family' mode='assign_replace'><string>{sys.argv[1]}</string></edit></match></fontconfig>"
        )
        super().__init__(arguments)

QtWidgets.QApplication = Foreign
exec(sys.argv[2])
from app.figures import paint
print(paint.font().family())
"""
STARTS = {
    "command line": "from app.figures.export import ensure_application; ensure_application()",
    "self-test": "from app.shell.launch import Application; app = Application()",
    "tests": "import pytest; assert not pytest.main(['tests/app/test_figure_system.py', '-k', 'one_vector_page'])",
}
DEJAVU = Path("/usr/share/fonts/truetype/dejavu")

# macOS sends each argument again as a file to open, and Qt drops those that it knows as arguments.
ON_A_MAC = """
import os, sys
from PySide6.QtGui import QFileOpenEvent
from app.cli.main import main
from app.shell import launch, study_files
from app.support import warm_up

def start(app):
    for word in sys.orig_argv[2:]:
        name = os.path.abspath(word) if word == sys.argv[1] and os.environ["SENT"] == "in full" else word
        if name not in app.arguments():
            app.sendEvent(app, QFileOpenEvent(name))
    app.processEvents()
    print(app.window.session.path)
    app.window.shut_down()
    return 0

launch.Application.exec = start
study_files.tell = lambda window, title, detail: print(title)
warm_up.start = lambda: None
main()
"""


def last_line(script, *arguments, folder=ROOT, **environment):
    """Run a script without a display, and return the last line that it prints."""
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": str(ROOT), **environment}
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()[-1]


@pytest.mark.skipif(not (DEJAVU / "DejaVuSansMono.ttf").exists(), reason="The imitation needs Debian's fonts")
@pytest.mark.parametrize(
    ("start", "family"), [*((start, "Segoe UI") for start in STARTS), ("command line", "Helvetica Neue")]
)
def test_without_a_display_text_is_set_in_the_systems_own_font(tmp_path, start, family):
    (tmp_path / "Fonts").symlink_to(DEJAVU)
    system = {"SYSTEMROOT": str(tmp_path), "FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    if family == "Helvetica Neue":  # a Mac finds its fonts by itself
        system["QT_QPA_FONTDIR"] = str(DEJAVU)
    assert last_line(WITH_FOREIGN_FONTS, family, STARTS[start], **system) == family


@pytest.mark.parametrize("sent", ["as typed", "in full"])
def test_a_study_named_on_a_macs_command_line_opens(small_search, tmp_path, sent):
    save(Study.of(small_search), tmp_path / "my study.tacticlens")
    opened = last_line(ON_A_MAC, "my study.tacticlens", folder=tmp_path, SENT=sent)
    assert Path(opened).name == "my study.tacticlens"


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere a file's name is always Unicode")
def test_a_file_name_that_is_not_unicode_does_not_crash_qt():
    script = "from app.shell.launch import Application; print(Application().window.isVisible())"
    assert last_line(script, os.fsdecode(b"caf\xe9.csv")) == "True"
