"""Use a packed folder with no network. `check_packs.py` starts this in a namespace of its own.

python -m tests.systems.offline FOLDER WORK [WINE]
"""

import io
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import httpx

from tests.study import making as make

COMMANDS = [
    ("classify", "dibujos de Zoë/ink", "--segments", "-o", "classify.csv"),
    ("score", "dibujos de Zoë/figures", "-o", "score.csv"),
    ("stage", "dibujos de Zoë/figures/photo.jpg", "--plot", "plots", "-o", "stage.csv"),
]


def use_commands(start, settings):
    for command in COMMANDS:
        said = subprocess.run([*start, *command], env=settings, capture_output=True)
        assert said.returncode == 0, said.stderr
    said = subprocess.run([*start, "classify", "no such file"], env=settings, capture_output=True)
    assert said.returncode, "a failure's exit status is lost"
    assert b"Traceback" not in said.stderr, said.stderr


def use_studio(http):
    child = http.post("/api/children", json={"code": "Łucja"}).json()["go"]
    backup = http.post("/backup").content
    http.post("/api/children", json={"code": "Later"})
    http.post("/api/restore?name=copia.study", content=backup)
    assert "Later" not in http.get("/children").text

    recorder = http.post(f"/api{child}/recordings", json={"date": "2024-06-15"}).json()["go"]
    study = re.search(r'"study": ?"(\w+)"', http.get(recorder).text)[1]
    for event in (make.canvas_event(), make.stroke_event(make.shape(make.SPIRAL))):
        http.post(f"/api/recordings/{recorder.split('/')[2]}/events?study={study}", json=event)
    assert [s["class_id"] for s in http.get("/api/drawings/1/strokes").json()["strokes"]] == [15]

    photo = Path("dibujos de Zoë/figures/photo.jpg").read_bytes()
    http.post("/api/pictures?name=niño.jpg&child=1&date=2024-06-15", content=photo)
    for _ in range(300):
        if 'id="review"' in http.get("/drawings/2/review").text:
            break
        time.sleep(1)
    else:
        raise AssertionError("the photo was never scored")
    assert "Łucja" in http.get(f"{child}/report").text
    assert "Investigación" in http.get("/", headers={"Accept-Language": "es"}).text
    exported = http.post("/api/export", json={"parts": ["tables"]}).content
    assert b"Spiral" in zipfile.ZipFile(io.BytesIO(exported)).read("tables/strokes.csv")

    http.delete(f"/api{child}")
    assert "Łucja" not in http.get("/children").text


def refuse_errors(answer):
    assert not answer.is_error, (answer.url, answer.read())


def run_studio(start, settings):
    """Start it as a double click does: with no arguments."""
    # Pipes, since Wine cannot hand Python a file as its output.
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    process = subprocess.Popen(start, env=settings, start_new_session=True, **pipes)
    said = ""
    try:
        while not (found := re.search(r"(http://127.0.0.1:\d+)/\S+", said)):
            said += process.stdout.readline()
            assert process.poll() is None, said
        options = {"timeout": 300, "trust_env": False, "event_hooks": {"response": [refuse_errors]}}
        with httpx.Client(base_url=found[1], **options) as http:
            http.get(found[0])
            use_studio(http)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        if "WINEPREFIX" in settings:
            subprocess.run(["wineserver", "--kill"], env=settings, check=False)
    said += process.communicate()[0]
    assert "Traceback" not in said, said


def main(folder, work, wine=None):
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    folder, tools = Path(folder), Path(work, "tools")
    os.chdir(work)
    tools.mkdir()
    (tools / "dirname").symlink_to(shutil.which("dirname"))
    (tools / "numpy.py").write_text("raise SystemExit('another Python has leaked in')")
    settings = {"HOME": work, "LANG": "C.UTF-8", "PATH": str(tools), "PYTHONPATH": str(tools)}
    start = [folder / "start-linux.sh"]
    if wine:
        settings |= {name: value for name, value in os.environ.items() if name.startswith("WINE")}
        settings["PATH"] = os.defpath  # Wine's own; Windows programs are given another
        script = f"Z:{folder}/start-windows.bat".replace("/", "\\")
        start = [wine, "cmd", "/c", "call", script]
    use_commands(start, settings)
    run_studio(start, settings)


if __name__ == "__main__":
    main(*sys.argv[1:])
