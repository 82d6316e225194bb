"""Starts the probe in each Python process under `whyoom run --probe`.

It lies first on PYTHONPATH beside a copy of the probe, and so hides any other `sitecustomize`.
Any Python that a job starts must be able to parse it, even Python 2.
"""

import os
import sys

try:
    __import__("_whyoom_probe").watch()
except Exception:  # noqa: BLE001, S110  An older Python runs its job without the probe.
    pass

# Leave the path as it would have been, and import the module that this one hid.
_folder = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _folder]
_own = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError as error:
    if getattr(error, "name", __name__) != __name__:
        raise
finally:
    sys.modules.setdefault(__name__, _own)
