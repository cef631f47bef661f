"""Real processes that die or race."""

import subprocess
import sys
import time
from contextlib import suppress

from byline.store import Busy

# Adds entries until it is killed. Its S3 lease ends `argv[2]` seconds after it takes the job.
WORKER = """
import itertools, sys, time
from byline.store import Busy, open_store

store = open_store(sys.argv[1])
print("ready", flush=True)
input()
try:
    with store.hold("tides", until=time.time() - 30 + float(sys.argv[2])) as held:
        journal = held.journal()
        for number in itertools.count(len(journal)):
            journal.once(str(number), str, lambda: "頁" * 50_000)
            print(number, flush=True)
except Busy:
    print("busy")
"""


def workers(store, count, lease):
    command = [sys.executable, "-X", "utf8", "-c", WORKER, store.location, str(lease)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    started = [subprocess.Popen(command, **pipes) for _ in range(count)]
    assert [worker.stdout.readline() for worker in started] == ["ready\n"] * count
    return started


def kill(worker):
    worker.kill()
    return worker.communicate()[0].split()


def test_a_kill_frees_the_job_and_loses_no_saved_entry(store):
    saved = 0
    for round, worker in enumerate(workers(store, 3, lease=0.1)):
        worker.stdin.write("go\n")
        assert int(worker.stdout.readline()) == saved
        time.sleep(0.011 * round)
        confirmed = saved + 1 + len(kill(worker))

        entries = None
        while entries is None:
            with suppress(Busy), store.hold("tides") as held:
                entries = store.entries("tides")
                saved = len(held.journal())
        assert entries == {str(number): "頁" * 50_000 for number in range(saved)}
        assert saved >= confirmed


def test_of_processes_that_race_for_a_job_one_wins(store):
    racers = workers(store, 3, lease=600)
    for racer in racers:
        racer.stdin.write("go\n")
    outcomes = [racer.stdout.readline().strip() for racer in racers]
    for racer in racers:
        kill(racer)
    assert sorted(outcomes) == ["0", "busy", "busy"]
