"""Reads a process that has run out of memory, and writes what it finds as lines of text.

It runs no operator and none of the job's code, imports no framework, and keeps no reference.
`whyoom run --probe` carries a copy of this package under another name, so it imports only itself.
"""

from .record import record
from .watch import after_uncaught, prepare, watch

__all__ = ["after_uncaught", "prepare", "record", "watch"]
