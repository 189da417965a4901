"""The command line, for installations that have only the Python package."""

import ctypes
import os
import signal
import sys

from vulnlore import _core


def main() -> int:
    # Python overrides these signals; the command line expects the default actions.
    for signal_number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(signal_number, signal.SIG_DFL)
    argv = (ctypes.c_char_p * len(sys.argv))(*map(os.fsencode, sys.argv))
    # The symbol is in libvulnlore, which the extension module links.
    return int(ctypes.CDLL(_core.__file__).vulnlore_main(len(argv), argv))


if __name__ == "__main__":
    sys.exit(main())
