"""`python -m whyoom` is the command."""

import os
import signal
import subprocess
import sys

from ._command import locate


def main() -> None:
    try:
        command = [locate(), *sys.argv[1:]]
    except FileNotFoundError as error:
        print(f"whyoom: {error}", file=sys.stderr)
        sys.exit(2)
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the command's to answer.
        sys.exit(subprocess.call(command))
    # Python ignores these, and a job under `run` would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
