"""Print the window's figures. Name some parts to run only those."""

import os
import sys

from benchmarks.window import inputs, keys, large

PARTS = {
    "labelme": keys.beside_labelme,
    "analysis": keys.during_analysis,
    "memory": keys.memory_over_time,
    "large": large.large_projects,
    "closing": large.closing,
}


def cell(value):
    return "" if value is None else value if isinstance(value, str) else f"{value:.3g}"


inputs.CACHE.mkdir(exist_ok=True)
os.environ["CROWDDESK_HOME"] = str(inputs.CACHE / "home")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # installed programs start from compiled modules
print("| measure | labelme | CrowdDesk | ratio |\n|---|---|---|---|")
for part in sys.argv[1:] or PARTS:
    for measure, peer, ours in PARTS[part]():
        print(f"| {measure} | {cell(peer)} | {cell(ours)} | {cell(peer and ours / peer)} |", flush=True)
