"""That the self-test can fail. .ci/run sees it pass, from an installed wheel."""

import os
import subprocess
import sys

import pytest

BREAKAGES = {
    "a message box": ("simulated.SimulatedClass.write = refuse", "There is no example"),
    "a logged error": ("simulated.SimulatedClass.write = None", "TypeError"),
}
SCRIPT = """
import sys
import core.simulate.students as simulated
from app.support import warm_up
from app.cli.main import main
from core.errors import InputError

def refuse(*arguments):
    raise InputError("There is no example")

warm_up.start = lambda: None
{}
sys.exit(main(["--self-test"]))
"""


@pytest.mark.parametrize(("breakage", "reason"), BREAKAGES.values(), ids=BREAKAGES)
def test_a_broken_installation_fails_with_the_reason_and_leaves_the_users_files_alone(tmp_path, breakage, reason):
    home = tmp_path / "home"
    environment = {**os.environ, "TACTICLENS_HOME": str(home), "QT_QPA_PLATFORM": "offscreen"}
    command = [sys.executable, "-c", SCRIPT.format(breakage)]

    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")

    assert done.returncode == 1, done.stderr
    assert "Self-test FAILED at: Load the example" in done.stdout
    assert reason in done.stdout
    assert not (home / "data").exists()
