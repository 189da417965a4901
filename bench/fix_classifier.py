"""Trains the classifier of security-fix commits, and prints its cross-validated rates.

usage: scripts/bench fix_classifier OUTPUT CLONE_DIRECTORY FIX_LIST...
"""

import subprocess
import sys

from measure import build_program

if __name__ == "__main__":
    sys.exit(subprocess.call([build_program("train_fix_classifier"), *sys.argv[1:]]))
