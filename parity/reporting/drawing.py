"""Geometry for the report's pictures: a flow as a graph, and discoveries over time."""

from dataclasses import dataclass

from parity.flow.case import Case

BOX_WIDTH, BOX_HEIGHT = 148, 44
COLUMN, ROW, MARGIN = 200, 64, 4
MAX_LABEL = 20  # characters that a box holds
CHART_WIDTH, CHART_HEIGHT = 300, 90


@dataclass
class Box:
    id: int
    label: str
    x: int
    y: int


@dataclass
class Arrow:
    path: str
    label: str  # the input slot or the output handle, where a node has several
    x: int
    y: int


@dataclass
class Graph:
    boxes: list[Box]
    arrows: list[Arrow]
    width: int
    height: int


def draw_flow(case: Case) -> Graph:
    """Left to right, with each node one column after the deepest of its inputs."""
    cells: dict[int, tuple[int, int]] = {}
    taken: set[tuple[int, int]] = set()
    for node in case.nodes:
        inputs = [cells[edge.source.node] for edge in node.inputs]
        column = max((column + 1 for column, _ in inputs), default=0)
        row = min((row for _, row in inputs), default=0)
        while (column, row) in taken:
            row += 1
        cells[node.id] = column, row
        taken.add((column, row))
    boxes = {
        node.id: Box(node.id, _label(node.kind), MARGIN + cells[node.id][0] * COLUMN, MARGIN + cells[node.id][1] * ROW)
        for node in case.nodes
    }
    arrows = []
    for node in case.nodes:
        uncrossed = sorted(node.inputs, key=lambda edge: boxes[edge.source.node].y)
        for place, ((source, handle), slot) in enumerate(uncrossed):
            names = [f"out {handle}"] * bool(handle) + [slot] * (slot != "main")
            arrows.append(_arrow(boxes[source], boxes[node.id], (place + 1) / (len(node.inputs) + 1), " ".join(names)))
    width = max(box.x for box in boxes.values()) + BOX_WIDTH + MARGIN
    return Graph(list(boxes.values()), arrows, width, max(box.y for box in boxes.values()) + ROW)


def _label(text: str) -> str:
    return text if len(text) <= MAX_LABEL else f"{text[: MAX_LABEL - 1]}…"


def _arrow(source: Box, target: Box, share: float, label: str) -> Arrow:
    """`share` is how far down the target's side it ends."""
    x1, y1, x2, y2 = source.x + BOX_WIDTH, source.y + BOX_HEIGHT // 2, target.x, target.y + round(BOX_HEIGHT * share)
    gap = COLUMN - BOX_WIDTH
    path, label_at = f"M{x1} {y1}", (x1 + 4, y1 + (14 if share > 0.5 else -6))
    if x2 - x1 > gap:  # past other columns, in the lane between two rows
        lane = source.y + (BOX_HEIGHT + ROW) // 2
        path += f"C{x1 + gap // 2} {y1} {x1 + gap // 2} {lane} {x1 + gap} {lane}H{x2 - gap}"
        x1, y1 = x2 - gap, lane
    return Arrow(f"{path}C{x1 + gap // 2} {y1} {x2 - gap // 2} {y2} {x2} {y2}", label, *label_at)


def discoveries(times: list[float], seconds: float) -> str:
    """A step line of how many findings there were at each moment, as an SVG path."""
    path = f"M0 {CHART_HEIGHT}"
    for count, time in enumerate(sorted(times), 1):
        path += f"H{CHART_WIDTH * time / seconds:.1f}V{CHART_HEIGHT * (1 - count / len(times)):.1f}"
    return f"{path}H{CHART_WIDTH}"
