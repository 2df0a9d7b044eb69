import threading

import pytest

from app.support.diagnostics import diagnostics, log, start_log
from app.support.worker import Progress, Worker
from core.errors import InputError


@pytest.fixture
def worker(window):
    return Worker(window)


def until_stopped(job):
    while not job.stopped():
        threading.Event().wait(0.001)


def test_work_runs_off_the_windows_thread_and_replies_on_it(worker, settle):
    seen = []
    worker.start(lambda job: threading.get_ident(), lambda there: seen.append((there, threading.get_ident())))
    settle()
    [(there, here)] = seen
    assert there != here == threading.get_ident()


def test_only_the_latest_job_is_answered(worker, settle):
    replies = []
    worker.start(lambda job: (job.publish("partial"), until_stopped(job), "first"), replies.append, replies.append)
    worker.start(lambda job: "second", replies.append)
    worker.start(lambda job: "third", replies.append)
    settle()
    assert replies == ["third"]


def test_progress_and_partial_results_arrive_and_stop_keeps_what_is_finished(worker, qtbot, settle):
    def work(job):
        job.report(0.25, "Counting")
        job.publish("some")
        until_stopped(job)
        return "what was finished"

    replies, progress = [], []
    worker.progressed.connect(progress.append)
    worker.start(work, replies.append, replies.append)
    qtbot.waitUntil(lambda: replies == ["some"])
    worker.stop()
    settle()
    assert replies == ["some", "what was finished"]
    assert (progress[-1].fraction, progress[-1].doing) == (0.25, "Counting")


def test_a_job_that_stops_with_nothing_is_no_error(worker, settle):
    replies = []
    worker.failed.connect(replies.append)
    worker.start(lambda job: (until_stopped(job), job.check()), replies.append)
    worker.stop()
    settle()
    assert replies == []


def raising(error):
    def work(job):
        raise error

    return work


def test_the_users_errors_are_shown_as_written(worker, qtbot):
    with qtbot.waitSignal(worker.failed) as failure:
        worker.start(raising(InputError("Choose a column.")), print)
    assert failure.args == ["Choose a column."]


def test_an_unexpected_error_is_logged_without_its_message(worker, qtbot, unexpected_errors):
    start_log()
    try:
        with qtbot.waitSignal(worker.failed) as failure:
            worker.start(raising(KeyError("Ada Lovelace")), print)
        text = diagnostics()
    finally:
        log.handlers.pop().close()
    assert "unexpected" in failure.args[0]
    assert "KeyError" in text
    assert "app/test_worker.py" in text
    assert "Lovelace" not in text
    unexpected_errors.clear()


@pytest.mark.parametrize(
    ("seconds", "words"), [(None, ""), (2, "nearly done"), (22, "about 20 seconds left"), (200, "about 3 minutes left")]
)
def test_time_left_is_rounded(seconds, words):
    assert Progress(0.5, "", seconds).time_left == words
