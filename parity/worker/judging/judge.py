"""The diagnosis of one side: every divergence that reaches an output, each with a small case of its own."""

from dataclasses import replace
from functools import partial

import polars as pl

from parity.failure import Failure
from parity.flow import edits, freezing
from parity.flow.case import Case, Node, Port
from parity.flow.formula_text import draws_at_random
from parity.flow.tables import to_frozen
from parity.oracle.experiment import BEFORE_AN_ALARM
from parity.outcome import WHOLE_FLOW, Divergence, Outcome, Verdict, node_name
from parity.sides import Side
from parity.worker import sandbox
from parity.worker.judging import chance, small_cases
from parity.worker.judging.comparing import difference_at
from parity.worker.judging.locate import Locator, Suspect
from parity.worker.judging.outputs import (
    NOT_BOUNDED,
    WrongOutput,
    compare_outputs,
    compares_values,
    deprecated_outputs,
    divergence,
    note_empty_outputs,
    reordered_outputs,
    wrong_on_some_run,
    wrong_outputs,
)
from parity.worker.judging.repeating import is_repeatable, only_the_side_varies, rests_on_chance
from parity.worker.judging.rerunning import fixed_anyway, lost_draws
from parity.worker.judging.side_report import SideReport
from parity.worker.open_case import OpenCase
from parity.worker.running.engine import EngineRun
from parity.worker.running.runs import Other, Run

_QUOTED_CHARACTERS = 30  # enough to know an error by
_NOT_RUN = "could not be run from the engine's rows, so nothing of it was compared"
_OPEN_PARTS = {
    "order": "the order of its rows",
    "column-order": "the order of its columns",
    "columns": "its columns",
    "types": "the types of its columns",
}


def judge(opened: OpenCase, other: Other, whole: Run) -> Outcome:
    """`whole` is the side's run of the flow as it is. All further runs only explain it, or see past chance."""
    return _SideCheck(opened, other, whole).outcome()


class _SideCheck:
    def __init__(self, opened: OpenCase, other: Other, whole: Run) -> None:
        self.opened, self.other, self._whole = opened, other, whole
        self.report = SideReport(other.side, list(opened.services))

    def outcome(self) -> Outcome:
        engine, whole = self.opened.engine, self._whole
        failing = [port for port in self.opened.finals if engine.fails_at(port)]
        sound = [port for port in self.opened.finals if port not in failing]
        if sound:
            self._check_sound_outputs(engine, whole, sound, beside_failure=bool(failing))
        by_culprit: dict[int, list[Port]] = {}
        for port in failing:
            by_culprit.setdefault(engine.first_failure(port)[0].id, []).append(port)
        for outputs in by_culprit.values():
            self._check_failing_outputs(engine, whole, outputs)
        return self.report.outcome()

    # Outputs that the engine gives

    def _check_sound_outputs(self, engine: EngineRun, run: Run, outputs: list[Port], beside_failure: bool) -> None:
        if beside_failure:  # the branch that fails may end the whole script, and would end each run that locates
            engine, outputs = self._engine_on(engine.case, outputs)
            if run.failure or run.deprecation:  # either may come from that branch, which is checked on its own
                run = self.other.run(engine.case, outputs)
        self._compare(engine, run, outputs)
        if not self.report.causes:
            self._add_warnings(engine, run, outputs)
            note_empty_outputs(self.report, engine, outputs)

    def _engine_on(self, case: Case, ports: list[Port]) -> tuple[EngineRun, list[Port]]:
        """The engine's run of what these outputs need, and those of them that it gives."""
        engine = self.opened.part(case.upstream(port.node for port in ports)).engine
        return engine, [port for port in ports if not engine.fails_at(port)]

    def _compare_part(self, case: Case, ports: list[Port]) -> None:
        engine, ports = self._engine_on(case, ports)
        self._compare(engine, self.other.run(engine.case, ports), ports)

    def _compare(self, engine: EngineRun, run: Run, ports: list[Port], is_cut: bool = False) -> None:
        wrong = self._wrong_outputs(engine, run, ports)
        if not wrong:
            self.report.compared |= any(compares_values(engine, run, port) for port in ports)
            if not is_cut and not all(engine.model.promise(port).determined for port in ports):
                self._see_past_chance(engine, ports)
            if not is_cut:
                self._check_what_is_fixed_anyway(engine, run, ports)
            self._note_unsteady_code(engine, ports)
            return
        rest = self._blame_nodes(engine, wrong)
        remaining = {node.id for node in rest.nodes}
        ports = [port for port in ports if port.node in remaining]
        # The search for nodes has compared the rest, but only on what the flow promises with its chance in it.
        all_is_fixed = all(engine.model.promise(port).determined for port in ports)
        if ports and not (self.report.causes and all_is_fixed):
            self._compare_part(rest, ports)

    def _wrong_outputs(self, engine: EngineRun, run: Run, ports: list[Port]) -> list[WrongOutput]:
        """A promise that rests on a short experiment gets a longer one before an alarm rests on it."""
        wrong = wrong_on_some_run(self.opened, engine, run, ports)
        mismatching = [output.port.node for output in wrong if output.failure is None]
        if mismatching and engine.model.extend_experiments(mismatching, BEFORE_AN_ALARM):
            return wrong_outputs(self.opened, engine, wrong[0].run, ports)
        return wrong

    def _blame_nodes(self, engine: EngineRun, wrong: list[WrongOutput]) -> Case:
        """Returns the flow that is left when the nodes at fault have given way to the engine's frames."""
        locator = Locator(self.opened, self.other, engine, partial(self._wrong_outputs, engine))
        suspects = locator.suspects(wrong)
        said_before = len(self.report.causes) + len(self.report.unchecked)
        if len(suspects) > 1:
            suspects = [suspect for suspect in suspects if self._reaches_an_output(engine, suspect, wrong)] or suspects
        for suspect in suspects:
            self._blame(engine, suspect, wrong[0])
        if not suspects:
            self._blame_composition(engine.case)
        if len(self.report.causes) + len(self.report.unchecked) == said_before:
            self._blame_single_run(engine, wrong[0])
        for node in locator.skipped:
            if engine.value(Port(node.id)) is not None:
                self.report.leave_out(Verdict.UNDETERMINED, node, _NOT_RUN)
        return locator.rest if suspects else engine.case.without(output.port.node for output in wrong)

    def _reaches_an_output(self, engine: EngineRun, suspect: Suspect, wrong: list[WrongOutput]) -> bool:
        """A wrong frame does if the engine, given that frame, ends with another result."""
        if suspect.wrong.failure:
            return any(output.failure for output in wrong)
        port, theirs = suspect.wrong.port, suspect.wrong.run.values.get(suspect.wrong.port)
        unaffected = {node.id for node in engine.case.without([port.node]).nodes}
        below = [output.port for output in wrong if output.port.node not in unaffected]
        if port in below or not isinstance(theirs, pl.DataFrame) or engine.value(port) is None:
            return True
        frozen = to_frozen(theirs)
        if not below or frozen is None or not all(engine.model.promise(output).determined for output in below):
            return bool(below)
        misled = freezing.with_frames(engine.case, {port: frozen}, self.opened.first_free_id)
        run = self.opened.part(misled.upstream(output.node for output in below)).engine.as_run(below)
        return any(run.failure_at(output) or difference_at(engine, run, output) for output in below)

    def _blame(self, engine: EngineRun, suspect: Suspect, seen: WrongOutput) -> None:
        """`seen` is how it showed at an output. A wrong frame in one node can be an exception in a later one."""
        node, failure = suspect.node, suspect.wrong.failure
        if failure and (action := _refused_action(engine, node, failure)):
            self.report.leave_out(Verdict.NEEDS_SERVICE, node, f"tries to {action}, which was refused")
            return
        cause = self._isolated(engine, suspect.flow, node, suspect.wrong.verdict)
        if cause is None or (failure and _is_a_neighbours_error(cause, failure)):
            self._blame_composition(suspect.flow)
        elif self._is_believed(cause, node):
            reason = self._later_error(engine, seen) if seen.failure and not failure else ""
            self.report.blame(self._in_the_users_flow(cause), seen.verdict, reason)
            if failure and not _is_the_same_error(cause, failure):  # so the flow above it has a bug of its own
                self._blame_composition(edits.tidy(suspect.flow.upstream([node.id])))

    def _later_error(self, engine: EngineRun, seen: WrongOutput) -> str:
        """In words, with the node that raises it."""

        def errors(run: Run, ports: list[Port]) -> list[WrongOutput]:
            return wrong_outputs(self.opened, engine, run, [port for port in ports if run.failure_at(port)])

        raiser = None if self.report.causes else Locator(self.opened, self.other, engine, errors).first_suspect(seen)
        place = f" at {node_name(raiser.node.id, raiser.node.kind, raiser.node.title)}" if raiser else ""
        return f"{self.other.side.label} fails{place}: {seen.failure}"

    def _isolated(self, engine: EngineRun, flow: Case, node: Node, verdict: Verdict) -> Divergence | None:
        def compare(part: OpenCase) -> Outcome:
            """Where the small case is the whole flow and no chance is at work, a second run could show nothing new."""
            if part is self.opened and not part.case.holds_code and not rests_on_chance(engine, Port(node.id)):
                return compare_outputs(part, self.other.side, self._whole)
            return self.other.compare_part(part)

        return small_cases.isolated(self.opened, compare, engine, flow, node, verdict)

    def _blame_composition(self, flow: Case) -> None:
        """No node shows it in a smaller case, so the flow as a whole is to blame if it shows it again."""
        part = self.opened.part(flow)
        cause = self.other.compare_part(part).cause
        if cause and not cause.is_warning and self._is_believed(cause, None):
            self.report.blame(replace(cause, node=None, node_type=WHOLE_FLOW, inputs_by_node=part.profiles_by_node()))

    def _blame_single_run(self, engine: EngineRun, wrong: WrongOutput) -> None:
        """It did not show again. That is a rare draw if the engine can give it too, and else the side's own doing."""
        cause = wrong.as_divergence(self.other.side, engine.case)
        if wrong.is_in_doubt:
            self.report.leave_out(Verdict.UNDETERMINED, engine.case.node(wrong.port.node), NOT_BOUNDED)
        elif rests_on_chance(engine, wrong.port) and not only_the_side_varies(self.opened, engine, wrong):
            self.report.leave_out(Verdict.UNDETERMINED, engine.case.node(wrong.port.node), _why_not_believed(cause))
        else:
            self.report.blame(cause)

    def _is_believed(self, cause: Divergence, node: Node | None) -> bool:
        """Notes it as undetermined if it is not."""
        if is_repeatable(self.opened.part(cause.case), self.other, cause):
            return True
        self.report.leave_out(Verdict.UNDETERMINED, node, _why_not_believed(cause))
        return False

    def _in_the_users_flow(self, cause: Divergence) -> Divergence:
        """A file writer that stands in for a service is no node of the user's."""
        is_theirs = any((node.id, node.kind) == (cause.node, cause.node_type) for node in self.opened.asked.nodes)
        return cause if is_theirs else replace(cause, node=None, node_type=WHOLE_FLOW)

    def _add_warnings(self, engine: EngineRun, run: Run, outputs: list[Port]) -> None:
        for warnings_on in (deprecated_outputs, partial(reordered_outputs, engine)):
            if seen := warnings_on(run, outputs):
                suspects = Locator(self.opened, self.other, engine, warnings_on).suspects(seen)
                found = (self._isolated(engine, one.flow, one.node, one.wrong.verdict) for one in suspects)
                for warning in list(filter(None, found)) or [seen[0].as_divergence(self.other.side, engine.case)]:
                    self.report.warn(_as_far_as_it_is_placed(warning))

    # Chance

    def _note_unsteady_code(self, engine: EngineRun, ports: list[Port]) -> None:
        for node_id in engine.model.experiments_above([port.node for port in ports]):
            promise = engine.model.promise(Port(node_id))
            if promise.may_fail and promise.determined:
                reason = "raises an error on some runs, so whether it fails was not compared"
                self.report.leave_out(Verdict.UNDETERMINED, engine.case.node(node_id), reason)

    def _check_what_is_fixed_anyway(self, engine: EngineRun, run: Run, ports: list[Port]) -> None:
        """A cut can take apart the very nodes that the exporter joins up wrongly."""
        for port in ports:
            if self.report.causes or not (difference := fixed_anyway(self.opened, engine, run, port)):
                continue
            if engine.model.promise(port).determined:  # so no cut has had its nodes compared one by one
                self._blame_nodes(engine, [WrongOutput(port, Verdict.MISMATCH, difference, run)])
                continue
            above = engine.case.upstream([port.node]).nodes
            by_chance = (node for node in above if not engine.model.promise(Port(node.id)).determined)
            alone = (self._isolated(engine, engine.case, node, Verdict.MISMATCH) for node in by_chance)
            whole = divergence(self.other.side, Verdict.MISMATCH, difference, engine.case)
            self.report.blame(self._in_the_users_flow(next(filter(None, alone), whole)))

    def _check_draws(self, cut: chance.Cut, run: Run, ports: list[Port]) -> None:
        """A draw excuses its own value alone: the side must draw too, and get the rest of a formula right."""
        engine = cut.engine
        for port in lost_draws(engine, run, [origin.port for origin in cut.origins.values() if origin.port in ports]):
            if cause := self._isolated(engine, engine.case, engine.case.node(port.node), Verdict.MISMATCH):
                self.report.blame(self._in_the_users_flow(cause))
        if self.other.side is Side.ENGINE and self.opened.reference:  # a snapshot cannot run an edited formula
            return
        for node in [node for node in engine.case.nodes if node.id in cut.origins and draws_at_random(node.settings)]:
            for case in small_cases.with_each_draw_fixed(self.opened, engine, node):
                fixed, finals = self._engine_on(case, [Port(final.id) for final in case.finals()])
                if finals:
                    self._compare(fixed, self.other.run(fixed.case, finals), finals, is_cut=True)

    def _see_past_chance(self, engine: EngineRun, outputs: list[Port]) -> None:
        cut = chance.cut_at_chance(self.opened, engine, outputs)
        run = self._run_of_cut(cut)
        ports = [port for port in cut.ports if port in run.values or port.node in run.written]
        self._compare(cut.engine, run, ports, is_cut=True)
        if not self.report.causes:
            self._check_draws(cut, run, ports)
        if cut.is_outdated and not self.report.causes:
            self._see_past_chance(cut.engine, ports)
        noted = {note.node for note in self.report.unchecked if note.verdict is Verdict.UNDETERMINED}
        for origin in [origin for origin in cut.origins.values() if origin.node.id not in noted]:
            promise = cut.engine.model.promise(origin.port) if origin.port in ports else origin.promise
            self.report.unchecked.append(origin.note(promise))
        for port in [port for port in outputs if port not in ports and not engine.model.promise(port).determined]:
            if port.node not in cut.origins:
                reason = "lies below chance, and could not be run from the engine's rows"
                promise = engine.model.promise(port)
                note = chance.origin_at(engine, port, reason, promise).note(promise)
                self.report.unchecked.append(replace(note, is_the_draw=False))

    def _run_of_cut(self, cut: chance.Cut) -> Run:
        """Returning more nodes can break an export that runs as it is. Only an error on the rows is the flow's own."""
        run = self.other.run(cut.engine.case, cut.ports)
        if run.failure:
            runs = [self.other.run(cut.engine.case.upstream([port.node]), [port]) for port in cut.ports]
            run = Run()
            for one in [one for one in runs if not one.failure]:
                run.values |= one.values
                run.written |= one.written
                run.left |= one.left
        kept = {port: v for port, v in run.values.items() if not isinstance(v, Failure) or v.is_from_polars}
        return replace(run, values=kept)

    # Outputs at which the engine fails

    def _check_failing_outputs(self, engine: EngineRun, whole: Run, outputs: list[Port]) -> None:
        """These all fail in the engine, from the same node on."""
        node, ours = engine.first_failure(outputs[0])
        theirs = whole.failure_at(outputs[0]) if all(whole.failure_at(port) for port in outputs) else None
        if theirs and self.opened.finals != [Port(node.id)]:
            theirs = self._failure_up_to(engine, [Port(node.id)])  # theirs may have come from another node

        actions = [sandbox.refused(failure.message) for failure in (ours, theirs) if failure]
        if action := next(filter(None, actions), None):
            self.report.leave_out(Verdict.NEEDS_SERVICE, node, f"tries to {action}, which was refused")
        elif theirs:
            self.report.both_fail(node, ours, theirs)
            # Two errors do not cancel if the other side's comes from a node that the engine runs.
            earlier = self._failure_up_to(engine, _sources(node)) if node.inputs else None
            if earlier and earlier.kind == theirs.kind:
                self._compare_part(engine.case, _sources(node))
        else:
            self._blame_engine_error(engine, node, ours)

    def _blame_engine_error(self, engine: EngineRun, node: Node, failure: Failure) -> None:
        if earlier := self._difference_behind_error(engine, node):
            reason = f"the engine fails at {node_name(node.id, node.kind, node.title)}: {failure}"
            self.report.blame(earlier, Verdict.ENGINE_ERROR, reason)
            return
        cause = self._isolated(engine, engine.case, node, Verdict.ENGINE_ERROR)
        if cause is None:  # it needs the nodes below, which spare the other side the error
            cause = divergence(self.other.side, Verdict.ENGINE_ERROR, failure, engine.case, node)
            cause.inputs = self.opened.input_profiles(node)
        if self._is_believed(cause, node):
            self.report.blame(self._in_the_users_flow(cause))
        elif node.inputs:
            self._compare_part(engine.case, _sources(node))

    def _difference_behind_error(self, engine: EngineRun, node: Node) -> Divergence | None:
        """The other side may run this node only because it gives it other rows. Then the cause lies above."""
        alone = small_cases.on_frames(self.opened, engine, engine.case, node) if node.inputs else None
        if alone is None or self.other.compare_part(self.opened.part(alone)).verdict is not Verdict.BOTH_ERROR:
            return None
        above, sources = self._engine_on(engine.case, _sources(node))
        compare = partial(self._wrong_outputs, above)
        wrong = compare(self.other.run(above.case, sources), sources)
        suspects = Locator(self.opened, self.other, above, compare).suspects(wrong) if wrong else []
        found = (self._isolated(above, suspect.flow, suspect.node, Verdict.MISMATCH) for suspect in suspects)
        return next(filter(None, found), None)

    def _failure_up_to(self, engine: EngineRun, ports: list[Port]) -> Failure | None:
        run = self.other.run(engine.case.upstream(port.node for port in ports), ports)
        if run.refusal is not None:  # which is no sign that this side can run the node
            return Failure("", run.refusal)
        return next(filter(None, map(run.failure_at, ports)), None)


def _sources(node: Node) -> list[Port]:
    return list(dict.fromkeys(edge.source for edge in node.inputs))


def _as_far_as_it_is_placed(warning: Divergence) -> Divergence:
    """Polars warns when a query runs, which may be at a later node than the one that made the call."""
    if warning.verdict is not Verdict.DEPRECATED or warning.node is None:
        return warning
    is_alone = freezing.has_own_tables(warning.case, warning.case.node(warning.node))
    return warning if is_alone else replace(warning, node=None, node_type=WHOLE_FLOW)


def _is_the_same_error(cause: Divergence, failure: Failure) -> bool:
    """Below a gate, FlowFrame wraps an error in another, which quotes it."""
    return cause.kind == failure.kind or cause.message.partition(": ")[2][:_QUOTED_CHARACTERS] in str(failure)


def _is_a_neighbours_error(cause: Divergence, failure: Failure) -> bool:
    """An error ends a whole script, so in a case with other branches it shows at every output."""
    has_other_branches = sum(not node.traits.only_shows for node in cause.case.finals()) > 1
    return has_other_branches and not _is_the_same_error(cause, failure)


def _why_not_believed(cause: Divergence) -> str:
    if cause.verdict.is_an_error:
        return f"fails on some of the rows that chance gives it, so its rows were not compared: {cause.message}"
    return f"gives another result on some runs, so {_OPEN_PARTS.get(cause.kind, 'its rows')} could not be compared"


def _refused_action(engine: EngineRun, node: Node, failure: Failure) -> str | None:
    """For a node that the engine ran. Only a user's own code has any business writing where the engine did not."""
    action = sandbox.refused(failure.message)
    own_code = any(above.traits.holds_code for above in engine.case.upstream([node.id]).nodes)
    return action if action and (own_code or action.startswith("reach")) else None
