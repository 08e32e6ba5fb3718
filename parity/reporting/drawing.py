"""Geometry for the report's pictures: a flow as a graph, and discoveries over time."""

from dataclasses import dataclass

from parity.flow.case import Case

BOX_WIDTH, BOX_HEIGHT = 140, 44
COLUMN, ROW, MARGIN = 186, 60, 4
LABEL_ABOVE, LABEL_BELOW = -6, 14  # an arrow's label, from where the arrow starts
MAX_LABEL = 19  # characters that a box holds
SMALL_COLUMNS = 3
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

    @property
    def is_small(self) -> bool:
        """Whether it can still be read when it is scaled to fit a phone. A larger one scrolls."""
        return self.width <= SMALL_COLUMNS * COLUMN


def draw_flow(case: Case) -> Graph:
    """Left to right, with each node one column after the deepest of its inputs."""
    boxes: dict[int, Box] = {}
    taken: set[tuple[int, int]] = set()
    for node in case.nodes:
        inputs = [boxes[edge.source.node] for edge in node.inputs]
        x = max((box.x + COLUMN for box in inputs), default=MARGIN)
        y = min((box.y for box in inputs), default=MARGIN)
        while (x, y) in taken:
            y += ROW
        boxes[node.id] = Box(node.id, _label(node.kind), x, y)
        taken.add((x, y))
    arrows = []
    for node in case.nodes:
        uncrossed = sorted(node.inputs, key=lambda edge: boxes[edge.source.node].y)
        for place, ((source, handle), slot) in enumerate(uncrossed):
            share = (place + 1) / (len(node.inputs) + 1)
            arrows.append(_arrow(boxes[source], boxes[node.id], share, _arrow_label(handle, slot)))
    width = max(box.x for box in boxes.values()) + BOX_WIDTH + MARGIN
    height = max(box.y for box in boxes.values()) + ROW
    return Graph(list(boxes.values()), arrows, width, height)


def _label(text: str) -> str:
    return text if len(text) <= MAX_LABEL else f"{text[: MAX_LABEL - 1]}…"


def _arrow_label(handle: int, slot: str) -> str:
    names = []
    if handle:
        names.append(f"out {handle}")
    if slot != "main":
        names.append(slot)
    return " ".join(names)


def _arrow(source: Box, target: Box, share: float, label: str) -> Arrow:
    """`share` is how far down the target's side it ends."""
    x1, y1 = source.x + BOX_WIDTH, source.y + BOX_HEIGHT // 2
    x2, y2 = target.x, target.y + round(BOX_HEIGHT * share)
    gap = COLUMN - BOX_WIDTH
    path = f"M{x1} {y1}"
    label_at = x1 + MARGIN, y1 + (LABEL_BELOW if share > 0.5 else LABEL_ABOVE)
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
