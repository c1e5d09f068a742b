"""`python -m diarch` runs the program."""

import os
import subprocess
import sys

from . import path

command = [path(), *sys.argv[1:]]
# On Windows, exec would return to the caller while the program runs on.
if sys.platform == "win32":
    sys.exit(subprocess.call(command))
os.execv(command[0], command)
