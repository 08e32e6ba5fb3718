"""The `parity` command. Each subcommand imports what it needs only when it runs, so that --help is quick."""

import signal
import sys
import traceback

import click

from parity.cli import bisect, check, coverage, diff, export, fix, fuzz, ledger, merge, report, shrink
from parity.errors import HarnessError, InputError
from parity.rendering import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="flowfile-parity")
def parity() -> None:
    """Check that Flowfile's exported Python gives what its engine gives.

    Exit status: 0 nothing to act on; 1 a divergence, a new finding or a change for the worse; 2 bad usage or
    input; 3 the harness itself failed.
    """


for command in (
    check.check,
    export.export,
    fuzz.fuzz,
    shrink.shrink,
    ledger.show,
    ledger.ledger,
    diff.diff,
    merge.merge,
    report.report,
    coverage.coverage,
    bisect.bisect,
    fix.fix,
):
    parity.add_command(command)


def main() -> None:
    run_command(parity)


def run_command(command: click.Command) -> None:
    """Exit with the command's status, or with that of its error."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that workers are ended as after Ctrl-C
    try:
        status = command.main(standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = 2
    except click.Abort:
        status = 130
    except InputError as error:
        click.echo(f"error: {printable(error)}", err=True)
        status = 2
    except HarnessError as error:
        click.echo(f"flowfile-parity failed: {error}", err=True)
        status = 3
    except Exception:
        traceback.print_exc()
        status = 3
    sys.exit(status or 0)
