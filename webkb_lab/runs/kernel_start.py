"""What the kernel of a run does before the first cell."""

import sys

from webkb_lab.files import working_folders
from webkb_lab.startup import start_quickly

start_quickly()
# A run keeps the caller's working folder, yet `import` finds what lies beside the notebook.
sys.path.append(str(working_folders()[0]))
