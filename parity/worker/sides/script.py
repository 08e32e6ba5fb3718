"""A script of the user's own. It has no nodes, so a divergence names the output at which it shows."""

import math
import re
import time
from dataclasses import replace
from datetime import timedelta
from functools import cached_property, partial
from pathlib import Path

import polars as pl

from parity.adapter.catalog import load_custom_node
from parity.adapter.layout import ENTRY
from parity.failure import Failure
from parity.flow.case import Port, UserScript
from parity.flow.instants import names_the_clock
from parity.oracle.experiment import BEFORE_AN_ALARM
from parity.outcome import WHOLE_FLOW, Likeness, Outcome, Unchecked, Verdict
from parity.reruns import runs_against
from parity.sides import Side
from parity.worker import sandbox
from parity.worker.judging.outputs import compare_outputs
from parity.worker.judging.repeating import engine_agrees_with_itself
from parity.worker.judging.side_judge import SideJudge
from parity.worker.running import script_runner
from parity.worker.running.bare import Job
from parity.worker.running.runs import Run, Value
from parity.worker.running.scripts import UNNAMED, Returned, Script, imports_flowfile
from parity.worker.sides import judge_class
from parity.worker.stores.left_files import read_left
from parity.worker.stores.written import read_written

_ROWS_BEYOND_LUCK = 7
_RERUN_SECONDS = 1  # past this, a slow script is not run again
_OF_A_STOPPED_CLOCK = ("ZeroDivisionError", "AssertionError")  # in a script that times itself


class _CannotRunError(Exception):
    """No fault of the script's."""


class Judge(SideJudge):
    @property
    def _script(self) -> UserScript:
        assert self.opened.case.script
        return self.opened.case.script

    def compare(self) -> Outcome:
        if self.opened.case.script is None:
            return Outcome(self.side, Verdict.UNSUPPORTED, "no script was given")
        if self.opened.services:
            return self._not_run(Verdict.NEEDS_SERVICE, self.opened.services[0].sentence)
        try:
            run = self._latest_run
        except (script_runner.LackingPackageError, _CannotRunError) as error:
            return self._not_run(Verdict.UNSUPPORTED, str(error))
        if run.failure and (action := sandbox.refused(run.failure.message)):
            return self._not_run(Verdict.NEEDS_SERVICE, f"your script tries to {action}, which was refused")
        outcome = replace(compare_outputs(self.opened, self.side, run), code=self._script.text)
        if run.failure:
            return _failing_once(outcome, run.failure.line)
        return self._with_what_was_not_returned(_warning_once(outcome), run)

    def diagnose(self) -> Outcome:
        outcome = self._worst_of_several_runs()
        mismatching = [cause.node for cause in outcome.causes if cause.verdict is Verdict.MISMATCH and cause.node]
        if mismatching and self.opened.engine.model.extend_experiments(mismatching, BEFORE_AN_ALARM):
            outcome = self.compare()
        if outcome.verdict is Verdict.MISMATCH and not engine_agrees_with_itself(self.opened):
            return self._not_run(Verdict.UNDETERMINED, "the engine gives another result on each run")
        return replace(outcome, reason=self._about_a_fresh_export(outcome)) if outcome.verdict.diverges else outcome

    def _worst_of_several_runs(self) -> Outcome:
        """A script that has lost a sort can put a few rows in the right order by luck."""
        outcome, deadline = self.compare(), time.monotonic() + _RERUN_SECONDS
        further_runs = self._runs_against_a_lucky_order() - 1 if outcome.verdict.agrees else 0
        for _ in range(further_runs):
            if not outcome.verdict.agrees or time.monotonic() > deadline:
                break
            self._latest_run = self._run()
            outcome = self.compare()
        return outcome

    def _runs_against_a_lucky_order(self) -> int:
        engine, runs = self.opened.engine, [1]
        for port in self.opened.finals:
            frame = engine.value(port)
            if isinstance(frame, pl.DataFrame) and 1 < frame.height < _ROWS_BEYOND_LUCK:
                is_ordered = (promise := engine.model.promise(port)).total or promise.keys
                runs += [runs_against(1 / math.factorial(frame.height))] if is_ordered else []
        return max(runs)

    def _not_run(self, verdict: Verdict, reason: str) -> Outcome:
        return Outcome(self.side, verdict, reason, code=self._script.text)

    @property
    def whole_run(self) -> Run | None:
        return vars(self).get("_latest_run")

    @cached_property
    def _latest_run(self) -> Run:
        return self._run()

    def _run(self, is_a_rerun: bool = False) -> Run:
        case = self.opened.live
        engine = self.opened.engine  # before the script, whose files it would clear away
        returned = self._returned(is_a_rerun, ticks=False)
        if returned.failure and returned.failure.error in _OF_A_STOPPED_CLOCK:
            returned = self._returned(is_a_rerun, ticks=True)
        if returned.failure and (lacking := _lacking_setting(self._script.text, returned.failure)):
            raise _CannotRunError(f"your script needs {lacking}, which a check does not pass on. Give it a default")
        run = Run(self._by_output(returned), read_written(case), returned.failure, returned.deprecation)
        run.left = read_left(case, besides=engine.left)
        run.again = partial(self._run, is_a_rerun=True)
        for port in self.opened.finals:  # code that only writes gives no frame on either side
            frame = engine.value(port)
            if isinstance(frame, pl.DataFrame) and not frame.width and any(engine.left.values()):
                run.values.setdefault(port, None)
        return run

    def _returned(self, is_a_rerun: bool, ticks: bool) -> Returned:
        case, scratch, own = self.opened.live, self.opened.scratch, self._script
        job = Job(Script({ENTRY: own.text}, case.arguments, [], origin=own.file), ticks=ticks)
        if is_a_rerun and not names_the_clock([case.nodes, case.files]):
            job.now += timedelta(seconds=1)  # a script that takes its seed from the clock has not lost its randomness
        if self._needs_flowfile and not script_runner.chosen:
            nodes = [scratch.folder / name for name, spec in case.files.items() if spec["format"] == "custom_node"]
            job.needs_flowfile, job.preparations = True, [partial(load_custom_node, node) for node in nodes]
        scratch.reset_outputs(case)
        if returned := script_runner.run_afresh(replace(job, overlay=scratch.overlay(case, own))):
            return returned
        moved = {real: at for real, at in own.places.items() if at != real and at.startswith(("/", "files/"))}

        def run_with(places: dict[str, str]) -> Returned:
            scratch.link_inputs(case, own.folder, places)
            return script_runner.run_afresh(job) or Returned()

        for real in moved:  # a script that runs without the file reads the real one
            if not real.startswith(f"{own.folder}/") or not run_with(moved | {real: "files/nowhere"}).failure:
                raise _CannotRunError(
                    f"{real} can be replaced only by a relative path, or on Linux where ptrace is allowed"
                )
        return run_with(moved)

    @cached_property
    def _needs_flowfile(self) -> bool:
        """Also for a module beside it that it names."""
        text, folder = self._script.text, Path(self._script.file).parent
        names = re.findall(r"^\s*(?:import|from) (\w+)", text, re.MULTILINE)
        helpers = [file for name in names for file in (*folder.glob(f"{name}.py"), *folder.glob(f"{name}/**/*.py"))]
        return any(map(imports_flowfile, [text, *(file.read_text("utf-8-sig", "replace") for file in helpers)]))

    def _by_output(self, returned: Returned) -> dict[Port, Value]:
        """A frame without a node's name is that of the flow's only output, or else of the one with its columns."""
        marks, frames = self.opened.live.returned(), returned.frames
        values: dict[Port, Value] = {
            Port(node): frames[name] for node, mark in marks.items() for name in (mark, node) if name in frames
        }
        if not isinstance(lone := frames.get(UNNAMED), pl.DataFrame):
            return values
        ours = {port: self.opened.engine.value(port) for port in self.opened.finals}
        fitting = [port for port, frame in ours.items() if len(ours) == 1 or _columns(frame) == _columns(lone)]
        if len(fitting) > 1:  # it may be any of them, and so cannot be held against one
            fitting = [port for port in fitting if isinstance(frame := ours[port], pl.DataFrame) and frame.equals(lone)]
        return values | {port: lone for port in fitting if port.node in marks}

    def _with_what_was_not_returned(self, outcome: Outcome, run: Run) -> Outcome:
        for node in map(self.opened.live.node, self.opened.live.returned()):
            is_closed = self.opened.engine.value(Port(node.id)) is None
            if Port(node.id) not in run.values and not is_closed and not node.is_waived:
                reason = "gives a frame that your script does not return, so it was not compared"
                outcome.unchecked.append(
                    note := Unchecked(Verdict.UNDETERMINED, node.id, node.kind, reason, title=node.title)
                )
                if outcome.verdict.agrees:
                    outcome.verdict, outcome.reason = note.verdict, note.sentence
        return outcome

    def _about_a_fresh_export(self, outcome: Outcome) -> str:
        side = Side.FLOWFRAME if self._needs_flowfile else Side.POLARS
        fresh = judge_class(side)(side, self.opened).compare()
        if not fresh.verdict.diverges:
            result = "agrees with the engine" if fresh.verdict.agrees else f"cannot be compared ({fresh.verdict})"
        elif all(fresh.find(cause, Likeness.VALUES) for cause in outcome.causes):
            result = "differs in the same way"
        else:
            result = "differs too, but in another way"
        return f"a fresh export of {side.label} {result}"


def _lacking_setting(text: str, failure: Failure) -> str | None:
    """By the line at which the script fails, or by the condition above it."""
    lines = "\n".join(text.split("\n")[: failure.line or 0][-2:])
    if failure.error in ("SystemExit", "IndexError", "ValueError") and re.search(r"\b(argv|parse_args)\b", lines):
        return "an argument on its command line"
    is_a_variable = failure.error == "KeyError" and f"environ[{failure.message}]" in lines.replace('"', "'")
    return f"the environment variable {failure.message}" if is_a_variable else None


def _columns(frame: Value) -> set[str] | None:
    return set(frame.columns) if isinstance(frame, pl.DataFrame) else None


def _warning_once(outcome: Outcome) -> Outcome:
    """A warning belongs to the whole script too."""
    others = [cause for cause in outcome.causes if cause.verdict is not Verdict.DEPRECATED]
    warnings = [cause for cause in outcome.causes if cause.verdict is Verdict.DEPRECATED]
    return replace(outcome, causes=[*(replace(one, node=None, node_type=WHOLE_FLOW) for one in warnings[:1]), *others])


def _failing_once(outcome: Outcome, line: int | None) -> Outcome:
    """An error ends the whole script, and so belongs to no single output."""
    if outcome.verdict is not Verdict.CODE_ERROR or outcome.cause is None:
        return outcome
    message = f"{outcome.cause.message} (line {line})" if line else outcome.cause.message
    cause = replace(outcome.cause, node=None, node_type=WHOLE_FLOW, message=message)
    return replace(outcome, reason=message, causes=[cause])
