"""What the kernel of a run does before the first cell."""

import sys

from webkb_lab.errors import use_plain_warnings
from webkb_lab.files import working_folders
from webkb_lab.runs.figure_text import describe_figures
from webkb_lab.startup import start_quickly

start_quickly()
use_plain_warnings()
describe_figures()
# A run keeps the caller's working folder, yet `import` finds what lies beside the notebook.
sys.path.append(str(working_folders()[0]))
