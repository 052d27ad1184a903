"""The `cgt` command."""

import signal
import sys

from . import _native


def main() -> None:
    # The program handles Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # `cgt check` starts a process for each script. With this path, none imports a student's file by accident.
    again = f"import sys; sys.path[:] = {sys.path!a}; from cgt_lang.__main__ import main; main()"
    sys.exit(_native.main([sys.executable, "-c", again], ["cgt", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
