"""Explains why a machine-learning job ran out of memory, and what to change.

`explain()` reports on one failure, `install()` on any that ends the program, and
`%load_ext whyoom` on any in a notebook. The diagnosis is the `whyoom` command's.
"""

from ._hooks import install, load_ipython_extension, unload_ipython_extension
from ._report import Report, explain

__all__ = ["Report", "explain", "install", "load_ipython_extension", "unload_ipython_extension"]
