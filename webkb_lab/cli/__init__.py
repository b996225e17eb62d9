"""The command line: read arguments, call the package, print.

Commands import what they use when they run, so that `--help` answers at once.
"""

import errno
import os
import sys
import warnings
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import typer
from typer import Option
from typer.core import TyperCommand

import webkb_lab as lab
from webkb_lab.base.errors import InputError
from webkb_lab.base.garbage import collect_seldom
from webkb_lab.base.inputs import start_command
from webkb_lab.cli import (
    classify,
    crawl_and_timeline,
    data,
    findings,
    labelling,
    records,
    search,
    studies,
)
from webkb_lab.cli.output import print_line

_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of an option that is given twice the last counts. For a file, that would be a loss."""
        *_, given = self.make_parser(ctx).parse_args(list(args))
        types = get_type_hints(self.callback)
        for option in given:
            is_file = types.get(option.name or "") in (Path, Path | None)
            if given.count(option) > 1 and (is_file or option.name == "by"):
                kind = "file" if is_file else "column"
                raise InputError(f"{option.opts[-1]} takes one {kind}; give it only once")
        return super().parse_args(ctx, args)


app = typer.Typer(
    help="Classify, search and mine web pages, and reproduce the experiments as reports.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for _command in (
    studies.reproduce, studies.sweep, studies.init,
    classify.evaluate, classify.compare, classify.train, classify.predict, classify.models,
    labelling.group, labelling.suggest,
    findings.agreement, findings.check_labels, findings.shares,
    data.dataset, data.extract,
    search.search, search.ranker, records.records,
    crawl_and_timeline.crawl, crawl_and_timeline.timeline,
):  # fmt: skip
    # Without it, the list of commands cuts each summary short.
    app.command(cls=_Command, short_help=str(_command.__doc__).partition(".")[0] + ".")(_command)


@app.callback(invoke_without_command=True)
def _options(
    context: typer.Context,
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    if version or context.invoked_subcommand is None:
        print(lab.__version__ if version else context.get_help())
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    collect_seldom()
    # Arrow's own allocator keeps what it frees from NumPy, which takes a tenth more memory.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # nbformat would spend a second importing this optional checker of IRIs, and never use it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    start_command()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    status = 2
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("once", lab.LabWarning)
            warnings.showwarning = lambda message, *_, **__: print_line("warning", message)
            outcome = app(arguments, prog_name="webkb-lab", standalone_mode=False)
        sys.stdout.flush()
        status = outcome or 0
    except InputError as error:
        print_line("error", error)
    except typer.TyperException as error:
        print_line("error", f"{error.format_message()} See webkb-lab --help.")
    except BrokenPipeError:
        status = 1
    except OSError as error:
        is_output = error.filename is None and error.errno in _OUT_OF_ROOM
        print_line("error", f"cannot write the output: {error.strerror}" if is_output else error)
    finally:
        start_command(is_running=False)
    try:
        sys.stdout.flush()
    except OSError:
        # Python would otherwise try again at exit, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
