"""Long batches: stopping, resuming, and running on a cluster."""

import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from scribblescope.batch.runner import Batch
from scribblescope.cli.app import app


@pytest.fixture(scope="module")
def archive(tmp_path_factory, make_strokes, write_ndjson, command):
    """A file of many tasks with one bad line, and what a plain run makes of it."""
    folder = tmp_path_factory.mktemp("archive")
    file = write_ndjson(folder / "a.ndjson", [[s] for s in make_strokes(range(21), 5)[0]])
    lines = file.read_text()
    file.write_text(lines + "{broken\n" + lines * 30)
    assert command("classify", file, "-o", folder / "plain.csv").returncode == 1
    return file, (folder / "plain.csv").read_bytes()


def stop_after(tasks, file, output, monkeypatch):
    def interrupted(*arguments, **options):
        for count, outcome in enumerate(run(*arguments, **options)):
            if count == tasks:
                raise KeyboardInterrupt
            yield outcome

    run = Batch.run
    with monkeypatch.context() as patch:
        patch.setattr(Batch, "run", interrupted)
        app(["classify", str(file), "-o", str(output)], standalone_mode=False)


def test_a_stopped_batch_leaves_the_old_result_and_resumes(archive, command, tmp_path, monkeypatch):
    (file, expected), output = archive, tmp_path / "out.csv"
    output.write_bytes(last_week := expected[:300])
    stop_after(3, file, output, monkeypatch)
    assert output.read_bytes() == last_week
    done = command("classify", file, "-o", output)
    assert "Resuming" in done.stderr
    assert (done.returncode, done.stderr.count("line 106")) == (1, 1)
    assert output.read_bytes() == expected
    assert list(tmp_path.iterdir()) == [output]


def test_a_changed_input_starts_again(archive, command, tmp_path, monkeypatch):
    file, output = tmp_path / "a.ndjson", tmp_path / "out.csv"
    file.write_bytes(archive[0].read_bytes())
    stop_after(2, file, output, monkeypatch)
    file.write_text('{"drawing": [[[0, 90], [0, 0]]]}\n')
    assert "Resuming" not in command("classify", file, "-o", output).stderr
    assert len(output.read_text().splitlines()) == 2


def test_an_edit_that_keeps_size_and_time_is_noticed(archive, tmp_path, monkeypatch, capsys):
    file, output = tmp_path / "a.ndjson", tmp_path / "out.csv"
    flat, upright = (f'{{"drawing": {d}}}\n' for d in ("[[[0,90],[0,1]]]", "[[[0,1],[0,90]]]"))
    file.write_text(flat + archive[0].read_text().replace("{broken\n", ""))
    stop_after(1, file, output, monkeypatch)
    before = file.stat()
    file.write_text(file.read_text().replace(flat, upright))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size
    app(["classify", str(file), "-o", str(output)], standalone_mode=False)
    assert "Resuming" not in capsys.readouterr().err
    assert "Single vertical line" in output.read_text("utf-8").splitlines()[1]


@pytest.mark.parametrize("damage", ["not a database", "cut short", "changed inside"])
def test_damaged_progress_only_costs_time(damage, archive, tmp_path, monkeypatch):
    (file, expected), output = archive, tmp_path / "out.csv"
    stop_after(2, file, output, monkeypatch)
    kept = (journal := tmp_path / ".out.csv.resume").read_bytes()
    journal.write_bytes(
        {
            "not a database": b"rubbish" * 99,
            "cut short": kept[:-5000],
            "changed inside": kept[:-300] + bytes(100) + kept[-200:],
        }[damage]
    )
    app(["classify", str(file), "-o", str(output)], standalone_mode=False)
    assert output.read_bytes() == expected


def test_a_killed_batch_leaves_no_result_and_can_be_run_again(archive, command, tmp_path):
    (file, expected), output = archive, tmp_path / "out.csv"
    line = [sys.executable, "-m", "scribblescope", "classify", str(file), "-o", str(output)]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        assert any("line 106" in message for message in process.stderr)
        process.kill()
    assert not output.exists()
    command("classify", file, "-o", output)
    assert output.read_bytes() == expected


def test_a_cluster_that_loses_a_worker_gives_the_same_file(archive, command, tmp_path):
    from distributed import Client, LocalCluster

    (file, expected), output, killed = archive, tmp_path / "out.csv", []
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        pids, finished = client.run(os.getpid), threading.Event()

        def kill_a_busy_worker():
            while not killed and not finished.is_set():
                if busy := [name for name, tasks in client.processing().items() if tasks]:
                    os.kill(pids[busy[0]], getattr(signal, "SIGKILL", signal.SIGTERM))
                    killed.append(busy[0])
                time.sleep(0.02)

        (killer := threading.Thread(target=kill_a_busy_worker)).start()
        done = command("classify", file, "-o", output, "--scheduler", cluster.scheduler_address)
        finished.set()
        killer.join()
    assert killed
    assert "line 106" in done.stderr
    assert output.read_bytes() == expected
