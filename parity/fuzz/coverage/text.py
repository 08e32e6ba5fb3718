"""A coverage report for the terminal."""

import textwrap
from collections.abc import Iterable, Iterator

from parity.flow.signatures import method_key
from parity.fuzz.coverage.branches import SERVICE, SERVICE_FILES, Branches, Figure
from parity.fuzz.coverage.calls import CallCoverage
from parity.fuzz.coverage.generated import EVERY_NODE, NodeCoverage, Share
from parity.fuzz.coverage.survey import Report
from parity.rendering import grid

LEAST_COVERED = 15
MOST_LISTED = 60  # of the methods and keywords that were not called; the JSON file has them all
WIDTH = 110


def describe(report: Report) -> str:
    functions = report.functions
    extent = f"{report.cases} cases in {report.seconds:.0f} s"
    generated = {name: found for name, found in report.node_types.items() if found.nodes}
    lines = [
        f"Interrupted after {extent}" if report.interrupted else extent,
        "",
        *_node_types(report.node_types),
        "",
        *_settings({EVERY_NODE: report.every_node} | generated),
        "",
        f"Formula functions: {_count([functions])} generated",
        *_listing("not generated", functions.missing),
        "",
        *_calls(report.calls),
        "",
        *_branches(report.branches),
    ]
    return "\n".join(lines)


def _count(shares: list[Share]) -> str:
    return f"{sum(len(share.generated) for share in shares)} of {sum(share.total for share in shares)}"


def _listing(label: str, names: Iterable[str]) -> list[str]:
    text = ", ".join(names)
    return textwrap.wrap(f"{label}: {text}", WIDTH, initial_indent="  ", subsequent_indent="      ") if text else []


def _node_types(types: dict[str, NodeCoverage]) -> Iterator[str]:
    generated = [name for name, found in types.items() if found.nodes]
    services = {name: found.service for name, found in types.items() if found.service}
    gaps = [name for name in types if name not in generated and name not in services]
    yield f"Node types: {len(generated)} of {len(types)} generated, {len(services)} need a service"
    yield from _listing("generated", generated)
    yield from _listing("NO GENERATOR", (name for name in gaps if not types[name].has_generator))
    yield from _listing("not drawn in this run", (name for name in gaps if types[name].has_generator))
    yield from (f"  {name} needs {service}" for name, service in services.items())


def _settings(types: dict[str, NodeCoverage]) -> Iterator[str]:
    settings, options = [found.settings for found in types.values()], [found.options for found in types.values()]
    yield f"Settings of those types: {_count(settings)} generated, with {_count(options)} options"
    for name, found in types.items():
        missing = found.settings.missing
        unset = [option for option in found.options.missing if option.partition("=")[0] not in missing]
        yield from _listing(f"{name} lacks", [*missing, *unset])


def _calls(calls: CallCoverage) -> Iterator[str]:
    methods, keywords = calls.methods, calls.keywords
    called = Figure(reached=len(methods.generated) + len(keywords.generated), total=methods.total + keywords.total)
    yield f"Python API: {called.percent}% called, {_count([methods])} methods and {_count([keywords])} keywords"
    unused = [*methods.missing, *(key for key in keywords.missing if method_key(key) not in methods.missing)]
    more = [f"and {len(unused) - MOST_LISTED} more"] if len(unused) > MOST_LISTED else []
    yield from _listing("not called", [*unused[:MOST_LISTED], *more])
    for reason, keys in calls.left_out.items():
        yield from _listing(f"left out, as it {reason}", (key.rpartition(".")[2] for key in keys))


def _branches(branches: Branches) -> Iterator[str]:
    adjusted, whole = branches.adjusted, branches.unadjusted
    yield (
        f"Exporter branches: {adjusted.percent}% ({adjusted.reached} of {adjusted.total}), "
        f"unadjusted {whole.percent}% ({whole.reached} of {whole.total})"
    )
    left_out = {
        function.file if function.file in SERVICE_FILES else function.name.rpartition(".")[2]
        for function in branches.functions
        if function.left_out
    }
    yield from _listing(f"left out, as it {SERVICE}", sorted(left_out))
    rows = [
        (f"  {f.reached} of {f.total}", f"{f.file}:{min(f.missing)[0]}", f.name)
        for f in branches.functions
        if f.missing and not f.left_out
    ]
    if rows:
        yield from ("", "Least covered functions, each with its first missed branch:", grid(rows[:LEAST_COVERED]))
