"""From the engine's run and another side's to a verdict. Each output is judged on its own."""

from dataclasses import replace

import polars as pl

from parity.flow.case import Node, Port
from parity.oracle.experiment import BEFORE_A_VERDICT, BEFORE_AN_ALARM
from parity.outcome import WHOLE_FLOW, Divergence, Outcome, Verdict
from parity.worker import sandbox
from parity.worker.judging import chance
from parity.worker.judging.chance_errors import comes_and_goes, ends_otherwise_on_a_rerun, meets_chance
from parity.worker.judging.comparing import difference_at
from parity.worker.judging.locate import (
    Departure,
    departure_at,
    difference_behind_error,
    error_cause,
    locate,
    locate_column_order,
)
from parity.worker.judging.record import Record
from parity.worker.running.engine import EngineRun
from parity.worker.running.failure import Failure
from parity.worker.running.runs import Other, Run
from parity.worker.trial import Trial

ENGINE_RERUNS = 2  # before a mismatch is believed under a strict request
OTHER_RERUNS = 3  # of a side whose divergence did not show again while it was being located
_FAILS_BY_CHANCE = "fails on some of the rows that chance gives it"


def judge(trial: Trial, other: Other, whole: Run) -> Outcome:
    """`whole` is the other side's run of the flow as it is. All further runs only explain it, or see past chance."""
    return _Judge(trial, other).outcome(whole)


class _Judge:
    def __init__(self, trial: Trial, other: Other) -> None:
        self.trial = trial
        self.other = other
        self.strict = trial.request.strict
        self.record = Record(other.side, list(trial.services))

    def outcome(self, whole: Run) -> Outcome:
        engine = self.trial.engine
        failing = [port for port in self.trial.finals if engine.fails_at(port)]
        sound = [port for port in self.trial.finals if port not in failing]
        if sound:
            self._judge_sound_outputs(engine, whole, sound, beside_failure=bool(failing))
        by_culprit: dict[int, list[Port]] = {}
        for port in failing:
            by_culprit.setdefault(engine.first_failure(port)[0].id, []).append(port)
        for outputs in by_culprit.values():
            self._judge_failing_outputs(engine, whole, outputs)
        return self.record.outcome()

    def _judge_sound_outputs(self, engine: EngineRun, run: Run, outputs: list[Port], beside_failure: bool) -> None:
        if beside_failure:  # the branch that fails may end the whole script, and would end each run that locates
            engine = self.trial.run_engine(engine.case.upstream(port.node for port in outputs))
            outputs = [port for port in outputs if not engine.fails_at(port)]
            if run.failure or run.deprecation:  # either may come from that branch, which is judged on its own
                run = self.other.run(engine.case, outputs)
        self._examine(engine, run, outputs)
        if self.trial.request.remarks and not self.record.causes:
            self._remark(engine, run, outputs)

    def _examine(self, engine: EngineRun, run: Run, ports: list[Port], is_cut: bool = False) -> None:
        """Take out one cause after another, until the sides agree on what is left."""
        while wrong := self._departures(engine, run, ports):
            found = locate(self.trial, self.other, engine, [departure.port for departure in wrong]) or wrong[0]
            if self._is_excused(engine, found, wrong, ports):
                pass
            elif not self.strict:
                self._blame(engine, found, wrong[0])
                return
            elif self._reaches_an_output(engine, found, wrong):
                self._blame(engine, found, wrong[0])
            else:
                self.record.suspect(self._with_inputs(engine, found), wrong[0].cause.verdict)
            if found.cause.node is None:
                ports = [port for port in ports if port not in [departure.port for departure in wrong]]
                break
            engine, ports = self._beyond(engine, found.cause.node, ports)
            if not ports:
                return
            run = self.other.run(engine.case, ports)
        self._note_agreement(engine, run, ports, is_cut)

    def _departures(self, engine: EngineRun, run: Run, ports: list[Port]) -> list[Departure]:
        def departures() -> list[Departure]:
            found = (departure_at(self.trial, self.other.side, engine, run, port) for port in ports)
            return [departure for departure in found if departure]

        wrong = departures()
        mismatching = [departure.port.node for departure in wrong if departure.failure is None]
        if mismatching and engine.model.look_closer(mismatching, BEFORE_A_VERDICT if self.strict else BEFORE_AN_ALARM):
            return departures()
        return wrong

    def _note_agreement(self, engine: EngineRun, run: Run, ports: list[Port], is_cut: bool) -> None:
        for port in ports:
            if port in run.values or port.node in run.written:
                self.record.compared |= _fixes_values(engine, port)
        if not is_cut and not all(engine.model.promise(port).determined for port in ports):
            self._see_past_chance(engine, ports)

    def _see_past_chance(self, engine: EngineRun, outputs: list[Port]) -> None:
        cut = self.trial.once(chance.cut_at_chance, engine, outputs)
        run = self._run_of_cut(cut)
        ports = [port for port in cut.ports if port in run.values or port.node in run.written]
        self._examine(cut.engine, run, ports, is_cut=True)
        if cut.is_outdated and not self.record.causes:
            self._see_past_chance(cut.engine, ports)
        noted = {note.node for note in self.record.unchecked if note.verdict is Verdict.UNDETERMINED}
        for origin in [origin for origin in cut.origins.values() if origin.node.id not in noted]:
            promise = cut.engine.model.promise(origin.port) if origin.port in ports else origin.promise
            self.record.unchecked.append(origin.note(promise))
        for port in [port for port in outputs if port not in ports and not engine.model.promise(port).determined]:
            if port.node not in cut.origins:
                reason = "lies below chance, and could not be run from the engine's rows"
                self.record.unchecked.append(chance.origin_at(engine, port, reason).note(engine.model.promise(port)))

    def _run_of_cut(self, cut: chance.Cut) -> Run:
        """Returning more nodes can break an export that runs as it is. Only an error on the rows is the flow's own."""
        run = self.other.run(cut.engine.case, cut.ports)
        if run.failure:
            runs = [self.other.run(cut.engine.case.upstream([port.node]), [port]) for port in cut.ports]
            values = {port: value for one in runs if not one.failure for port, value in one.values.items()}
            run = Run(values, {node: tables for one in runs if not one.failure for node, tables in one.written.items()})
        kept = {port: v for port, v in run.values.items() if not isinstance(v, Failure) or v.is_from_polars}
        return replace(run, values=kept)

    def _is_excused(self, engine: EngineRun, found: Departure, wrong: list[Departure], ports: list[Port]) -> bool:
        """If it is, the record says why."""
        node = engine.case.node(found.port.node)
        if found.failure and (action := _refused_action(engine, node, found.failure)):
            self.record.leave_out(Verdict.NEEDS_SERVICE, node, f"tries to {action}, which was refused")
        elif not self.trial.is_own(node.id):
            if not self.record.causes:  # otherwise this is a failure of the whole script, met once more
                self.record.leave_out(Verdict.UNDETERMINED, None, "the sides do not read the engine's rows alike")
        elif found.failure and self._error_is_chance(engine, found, wrong):
            self.record.leave_out(Verdict.UNDETERMINED, node, f"{_FAILS_BY_CHANCE}: {found.failure}")
        elif not found.failure and self._mismatch_is_chance(engine, found, ports):
            self.record.leave_out(Verdict.UNDETERMINED, node, "gives another result on some runs")
        else:
            return False
        return True

    def _error_is_chance(self, engine: EngineRun, found: Departure, wrong: list[Departure]) -> bool:
        if found.cause.verdict is Verdict.EXPORT_ERROR:
            return False
        outputs = [departure.port for departure in wrong if departure.failure] or [found.port]
        if found.cause.node is not None:
            return comes_and_goes(self.trial, self.other, engine, engine.case.node(found.cause.node), outputs)
        # What did not show with every node returned is due to composition, or it was a rare draw.
        may_be_a_draw = any(meets_chance(engine, engine.case.node(port.node)) for port in outputs)
        return may_be_a_draw and ends_otherwise_on_a_rerun(self.trial, self.other, engine, outputs)

    def _mismatch_is_chance(self, engine: EngineRun, found: Departure, ports: list[Port]) -> bool:
        """The last guards, against a draw too rare for the experiment and against chance that no rule knows of."""
        if found.cause.node is None and engine.model.experiments_above([found.port.node]):
            reruns = (self.other.run(engine.case, ports) for _ in range(OTHER_RERUNS))
            if any(not departure_at(self.trial, self.other.side, engine, run, found.port) for run in reruns):
                return True
        return self.strict and self.trial.once(_disagrees_with_itself, engine, [found.port])

    def _reaches_an_output(self, engine: EngineRun, found: Departure, wrong: list[Departure]) -> bool:
        """A wrong frame does if the engine, given that frame, ends with another result."""
        if found.failure:
            return any(departure.failure for departure in wrong)
        theirs = found.run.values.get(found.port)
        below = [d.port for d in wrong if _holds(engine.case.upstream([d.port.node]).nodes, found.port.node)]
        if found.cause.node is None or found.port in below or not isinstance(theirs, pl.DataFrame):
            return True
        if engine.value(found.port) is None or not all(engine.model.promise(port).determined for port in below):
            return True
        readers = [node.id for node in engine.case.nodes]
        misled = self.trial.frozen(engine.case, {found.port: theirs}, readers).upstream(port.node for port in below)
        run = self.trial.run_engine(misled).as_run(below)
        return any(run.failure_at(port) or difference_at(engine, run, port) for port in below)

    def _beyond(self, engine: EngineRun, node_id: int, ports: list[Port]) -> tuple[EngineRun, list[Port]]:
        """The flow with the engine's frames in the place of one node, and the outputs that are left in it."""
        case = engine.case
        if self.trial.is_own(node_id):
            used = {edge.source for node in case.nodes for edge in node.inputs if edge.source.node == node_id}
            case = self.trial.frozen(case, chance.frames_at(engine, sorted(used)), [node.id for node in case.nodes])
        case = case.without([node_id])
        ports = [port for port in ports if _holds(case.nodes, port.node)]
        if not ports:
            return engine, []
        engine = self.trial.run_engine(case.upstream(port.node for port in ports))
        return engine, [port for port in ports if not engine.fails_at(port)]

    def _judge_failing_outputs(self, engine: EngineRun, whole: Run, outputs: list[Port]) -> None:
        """These all fail in the engine, from the same node on."""
        node, ours = engine.first_failure(outputs[0])
        theirs = whole.failure_at(outputs[0]) if all(whole.failure_at(port) for port in outputs) else None
        if theirs and not self._is_the_only_output(node):
            theirs = self._failure_up_to(engine, [Port(node.id)])  # theirs may have come from another node

        actions = [sandbox.refused(failure.message) for failure in (ours, theirs) if failure]
        if action := next(filter(None, actions), None):
            self.record.leave_out(Verdict.NEEDS_SERVICE, node, f"tries to {action}, which was refused")
        elif theirs:
            self.record.leave_out(Verdict.BOTH_ERROR, node, f"fails in the engine: {ours}; and on this side: {theirs}")
            self._look_above(engine, node, theirs)
        elif comes_and_goes(self.trial, self.other, engine, node, outputs):
            self.record.leave_out(Verdict.UNDETERMINED, node, f"{_FAILS_BY_CHANCE}: {ours}")
            self._examine_inputs(engine, node)
        else:
            cause = error_cause(self.other.side, Verdict.ENGINE_ERROR, ours)
            self._blame_engine_error(engine, Departure(cause, whole, outputs[0], ours).at(node), node)

    def _blame_engine_error(self, engine: EngineRun, failing: Departure, node: Node) -> None:
        """The other side may run this node only because it gives it other rows. Then the cause lies above."""
        earlier = difference_behind_error(self.trial, self.other, engine, node)
        if earlier is None:
            self._blame(engine, failing, failing)
            return
        reason = f"the engine fails at node {node.id} ({node.kind}): {failing.cause.message}"
        self.record.blame(self._with_inputs(engine, earlier), Verdict.ENGINE_ERROR, reason)

    def _is_the_only_output(self, node: Node) -> bool:
        return self.trial.finals == [Port(node.id)]

    def _failure_up_to(self, engine: EngineRun, ports: list[Port]) -> Failure | None:
        run = self.other.run(engine.case.upstream(port.node for port in ports), ports)
        if run.refusal is not None:  # which is no sign that this side can run the node
            return Failure("", run.refusal)
        return next(filter(None, map(run.failure_at, ports)), None)

    def _look_above(self, engine: EngineRun, node: Node, theirs: Failure) -> None:
        """Two errors do not cancel if the other side's comes from a node that the engine runs."""
        earlier = self._failure_up_to(engine, [edge.source for edge in node.inputs]) if node.inputs else None
        if earlier and earlier.kind == theirs.kind:
            self._examine_inputs(engine, node)

    def _examine_inputs(self, engine: EngineRun, node: Node) -> None:
        sources = list(dict.fromkeys(edge.source for edge in node.inputs))
        if sources:
            above = self.trial.run_engine(engine.case.upstream(port.node for port in sources))
            sources = [port for port in sources if not above.fails_at(port)]
            self._examine(above, self.other.run(above.case, sources), sources)

    def _blame(self, engine: EngineRun, found: Departure, symptom: Departure) -> None:
        """`symptom` is how it showed at an output. A wrong frame in one node can be an exception in a later one."""
        reason = found.cause.message
        if symptom.failure and not found.failure:
            raised = locate(self.trial, self.other, engine, [symptom.port], errors_only=True) if self.strict else None
            place = f" at node {raised.cause.node} ({raised.cause.node_type})" if raised else ""
            reason = f"{self.other.side.label} fails{place}: {symptom.cause.message}"
        self.record.blame(self._with_inputs(engine, found), symptom.cause.verdict, reason)

    def _with_inputs(self, engine: EngineRun, found: Departure) -> Divergence:
        cause = found.cause
        if cause.node is None:
            return cause
        if not _holds(self.trial.asked.nodes, cause.node):  # a file writer in the place of a service
            return replace(cause, node=None, node_type=WHOLE_FLOW)
        inputs = self.trial.input_profiles(engine, cause.node)
        return replace(cause, node_type=self.trial.asked.node(cause.node).kind, inputs=inputs)

    def _remark(self, engine: EngineRun, run: Run, outputs: list[Port]) -> None:
        if run.deprecation:
            self.record.remark_on_deprecation(run.deprecation)
        for port in outputs:
            if found := locate_column_order(self.other, engine, run, port):
                self.record.remark(self._with_inputs(engine, found))
                if not self.strict:
                    return


def _refused_action(engine: EngineRun, node: Node, failure: Failure) -> str | None:
    """For a node that the engine ran. Only a user's own code has any business writing where the engine did not."""
    action = sandbox.refused(failure.message)
    own_code = any(above.traits.holds_code for above in engine.case.upstream([node.id]).nodes)
    return action if action and (own_code or action.startswith("reach")) else None


def _holds(nodes: list[Node], node_id: int) -> bool:
    return any(node.id == node_id for node in nodes)


def _fixes_values(engine: EngineRun, port: Port) -> bool:
    promise, frame = engine.model.promise(port), engine.value(port)
    if promise.determined:
        return True
    return not promise.rows_free and isinstance(frame, pl.DataFrame) and not promise.loose.issuperset(frame.columns)


def _disagrees_with_itself(trial: Trial, engine: EngineRun, ports: list[Port]) -> bool:
    """A last guard against chance that no rule knows of."""
    for _ in range(ENGINE_RERUNS):
        rerun = trial.run_engine(engine.case.upstream(port.node for port in ports)).as_run(ports)
        if any(rerun.failure_at(port) or difference_at(engine, rerun, port) for port in ports):
            return True
    return False
