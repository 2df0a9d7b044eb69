import pytest

import run


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """What set-up would do in a new copy of the source."""
    for name in ("pyproject.toml", "requirements.txt"):
        (tmp_path / name).write_text(name)
    python, done = tmp_path / ".venv" / "python", []

    def create_environment():
        python.parent.mkdir()
        python.touch()
        done.append("environment")

    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "VENV", python.parent)
    monkeypatch.setattr(run, "PYTHON", python)
    monkeypatch.setattr(run, "missing_qt_packages", list)
    monkeypatch.setattr(run, "succeeds", lambda *command: python.exists())
    monkeypatch.setattr(run, "create_environment", create_environment)
    monkeypatch.setattr(run, "step", lambda purpose, *command: done.append(command[-1]))
    return done


def test_set_up_is_done_once_and_the_tests_tools_only_when_asked_for(steps):
    for extras in ("", "", "[dev]", "[dev]", ""):
        run.set_up(extras)
    assert steps == ["environment", ".", ".[dev]"]


def test_changed_pins_are_installed(steps):
    run.set_up()
    (run.ROOT / "requirements.txt").write_text("newer")
    run.set_up()
    assert steps == ["environment", ".", "."]


def test_a_failed_set_up_is_tried_again(steps, monkeypatch):
    with monkeypatch.context() as failing:
        failing.setattr(run, "step", lambda *arguments: run.sys.exit("no network"))
        with pytest.raises(SystemExit):
            run.set_up()
    run.set_up()
    assert steps == ["environment", "."]


def test_an_unsuitable_python_is_named(monkeypatch):
    monkeypatch.setattr(run, "VERSIONS", ("4.1", "4.0"))
    with pytest.raises(SystemExit, match=r"needs Python 4\.0 to 4\.1, and this is 3\."):
        run.find_python()
