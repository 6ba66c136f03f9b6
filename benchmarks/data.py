"""The public data sets that the benchmarks read; docs/benchmarks.md says where they come from."""

import os
from pathlib import Path


def data_folder() -> Path:
    if "CROWDDESK_DATA" not in os.environ:
        raise SystemExit("Set CROWDDESK_DATA to the folder of public data; see docs/benchmarks.md.")
    return Path(os.environ["CROWDDESK_DATA"])
