"""What the kernel of a run does before the first cell."""

import os
import sys
from pathlib import Path

from IPython import get_ipython

from webkb_lab.base.errors import use_plain_warnings
from webkb_lab.base.files import working_folders
from webkb_lab.base.startup import start_quickly
from webkb_lab.runs.figure_text import describe_figures
from webkb_lab.runs.opened import LOG, Watcher

start_quickly()
use_plain_warnings()
describe_figures()
# IPython's own would end the kernel some cells later, or after the last one, unnoticed.
get_ipython().user_ns.update(exit=sys.exit, quit=sys.exit)
# A run keeps the caller's working folder, yet `import` prefers what lies beside the notebook.
sys.path.insert(sys.path.index("") if "" in sys.path else len(sys.path), str(working_folders()[0]))
if log := os.environ.get(LOG):
    Watcher(Path(log)).start()
