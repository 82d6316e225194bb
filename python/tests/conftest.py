"""The tests run the package from this checkout, with the command that `cargo build` made."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug"

sys.path.insert(0, str(ROOT / "python"))
os.environ.update(
    PATH=os.pathsep.join([str(BUILT), str(Path(sys.executable).parent), os.environ["PATH"]]),
    PYTHONPATH=os.pathsep.join([str(ROOT / "python"), str(ROOT / "python/tests/jobs")]),
    LC_ALL="C.UTF-8",
    CUDA_VISIBLE_DEVICES="",
    # Each thread takes memory, so a limit would otherwise depend on the machine.
    OMP_NUM_THREADS="1",
)
