"""Presses real keys through the X server, and times how long a program takes to paint the next image."""

import ctypes
import os
import select
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.window import inputs
from crowddesk.methods.planning import Settings

PROBE = Path(__file__).with_name("probe.py")
IMAGE_EVENTS = ("label", "triplet", "assignment")
PACE = 0.2


class Keyboard:
    def __init__(self):
        self._x, self._test = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self._x.XOpenDisplay.restype = ctypes.c_void_p
        self._display = ctypes.c_void_p(self._x.XOpenDisplay(None))

    def press(self, name):
        """Returns the time of the press."""
        symbol = ctypes.c_ulong(self._x.XStringToKeysym(name.encode()))
        code, now = self._x.XKeysymToKeycode(self._display, symbol) & 0xFF, time.monotonic()
        for down in (True, False):
            self._test.XTestFakeKeyEvent(self._display, code, down, ctypes.c_ulong(0))
        self._x.XFlush(self._display)
        return now


class Program:
    """One run of a window, from its start to its first image."""

    def __init__(self, keyboard, python, *arguments):
        self._keyboard, self.key = keyboard, "d" if arguments[0] == "labelme" else "1"
        started = time.monotonic()
        self._process = subprocess.Popen(
            [python, PROBE, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0
        )
        if arguments[0] == "crowddesk":
            self.wait("who")
            for key in ("a", "Return"):
                keyboard.press(key)
        self.start_seconds = self.wait(*IMAGE_EVENTS)[1] - started

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.communicate()

    def wait(self, *events):
        while True:
            line = (
                self._process.stdout.readline()
                if select.select([self._process.stdout], [], [], 60)[0]
                else b""
            )
            if not line:
                raise SystemExit(f"The window never reported {' or '.join(events)}.")
            event, _, moment = line.decode().partition(" ")
            if event in events:
                return event, float(moment)

    def step(self, count):
        """Milliseconds from each press to the next image, by the kind of screen that it led to."""
        times = {}
        for _ in range(count):
            pressed = self._keyboard.press(self.key)
            kind, painted = self.wait(*IMAGE_EVENTS)
            times.setdefault(kind, []).append(1000 * (painted - pressed))
            time.sleep(max(pressed + PACE - time.monotonic(), 0.004))
        return times

    def rush(self, count):
        """Far faster than a person. The window ignores a key while three answers are unsaved, so press again."""
        for _ in range(count):
            self._keyboard.press(self.key)
            while not select.select([self._process.stdout], [], [], 1)[0]:
                self._keyboard.press(self.key)
            self.wait(*IMAGE_EVENTS)
            time.sleep(0.01)

    def megabytes(self):
        return peak_megabytes(self._process.pid)


def peak_megabytes(process):
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def beside_labelme():
    """Rows of (measure, labelme, CrowdDesk). The two take turns, so that they meet the same machine."""
    keyboard, folder = Keyboard(), inputs.camera_photos()
    runs = {"labelme": [], "crowddesk": []}
    for _ in range(5):
        project = inputs.fresh_project(folder, "keys", kind="label", classes=inputs.CLASSES)
        starts = {
            "labelme": (os.environ.get("LABELME_PYTHON"), folder),
            "crowddesk": (sys.executable, project),
        }
        for name, (python, argument) in starts.items():
            if python:
                with Program(keyboard, python, name, argument) as program:
                    time.sleep(1)
                    median = statistics.median(program.step(40)["label"])
                    runs[name].append((median, program.start_seconds, program.megabytes()))
    figures = [np.median(runs[name], axis=0) if runs[name] else [None] * 3 for name in runs]
    measures = [
        "key press to next image painted, median (ms)",
        "start to first image (s)",
        "peak memory (MB)",
    ]
    return list(zip(measures, *figures, strict=True))


def during_analysis():
    keyboard, busy, times = Keyboard(), inputs.answered_project(100_000), {}
    for job in (
        {"kind": "label", "classes": inputs.CLASSES},
        {"kind": "centroid", "settings": Settings(budget=1000)},
        {"kind": "cluster", "settings": Settings(budget=400, k=4)},
    ):
        project = inputs.fresh_project(inputs.camera_photos(), "keys", **job)
        with Program(keyboard, sys.executable, "crowddesk", project, busy) as program:
            time.sleep(4)
            for kind, more in program.step(
                {"label": 145, "centroid": 200, "cluster": 390}[job["kind"]]
            ).items():
                times.setdefault(kind, []).extend(more)
    return [
        (f"{kind} screen during an analysis, {name} of {len(values)} (ms)", None, np.percentile(values, rank))
        for kind, values in times.items()
        for name, rank in (("median", 50), ("99th percentile", 99))
    ]


def memory_over_time():
    project = inputs.fresh_project(
        inputs.photos(5_100, (1600, 1200)), "long", kind="label", classes=inputs.CLASSES
    )
    with Program(Keyboard(), sys.executable, "crowddesk", project) as program:
        rows = []
        for done, more in ((500, 500), (5_000, 4_500)):
            program.rush(more)
            rows.append((f"peak memory after {done:,} answers (MB)", None, program.megabytes()))
    return rows
