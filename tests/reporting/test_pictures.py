"""The report's tables and drawings, without a browser."""

import pytest
from helpers import chain, source

from parity.flow.case import Case, Edge, Node, Port
from parity.outcome import Excerpt
from parity.reporting.drawing import BOX_HEIGHT, BOX_WIDTH, discoveries, draw_flow
from parity.reporting.tables import input_tables, marked, results


@pytest.mark.parametrize(
    ("kind", "schema", "rows", "expected"),
    [
        ("values", {"a": "Int64", "b": "String"}, [["2", "y"], ["1", "z"]], ["x"]),
        ("order", {"a": "Int64", "b": "String"}, [["2", "y"], ["1", "x"]], ["1", "x", "2", "y"]),
        ("rows", {"b": "String", "a": "Int64"}, [["x", "1"]], ["2", "y"]),
        ("types", {"a": "Int32", "b": "String"}, [["2", "y"], ["1", "x"]], ["Int64", "1", "2"]),
        ("column-order", {"b": "String", "a": "Int64"}, [["x", "1"], ["y", "2"]], ["a", "b"]),
        ("columns", {"a": "Int64"}, [["2"], ["1"]], ["b", "String", "x", "y"]),
    ],
)
def test_exactly_the_differing_cells_are_marked(kind, schema, rows, expected):
    ours = Excerpt({"a": "Int64", "b": "String"}, [["1", "x"], ["2", "y"]], 2)
    columns = marked(ours, Excerpt(schema, rows, len(rows)), kind)
    lines = zip(*([column.name, column.dtype, *column.cells] for column in columns), strict=True)
    assert [cell.text for line in lines for cell in line if cell.differs] == expected


@pytest.mark.parametrize(
    ("kind", "rows", "note"),
    [
        ("values", [["1"]], "Shown: 1 row that the other side lacks."),
        ("rows", [], "No row is shown, since the other side has each of them too."),
        ("order", [["1"], ["2"]], "Shown: 2 rows, from the first that stands in another place."),
        ("types", [["1"], ["2"]], "Shown: the first 2 rows."),
    ],
)
def test_omitted_rows_are_explained(kind, rows, note):
    engine, other = results(Excerpt({"a": "Int64"}, rows, 9), Excerpt({"a": "Int64"}, [["3"]], 1), "", kind)
    assert (engine.notes, other.notes) == ([note], [])


def test_a_long_input_shows_its_last_rows_too():
    (table,) = input_tables(chain(source(a=list(range(101)))))
    assert [cell.text for cell in table.columns[0].cells][-3:] == ["7", "99", "100"]
    assert table.notes == ["The first 8 and the last 2 rows are shown."]


def test_a_drawn_flow_runs_left_to_right_and_no_boxes_overlap():
    inputs = {1: [], 2: [], 3: [1], 4: [1], 5: [3, 4, 2], 6: [5, 1]}
    graph = draw_flow(Case([Node(n, "union", {}, [Edge(Port(i)) for i in ids]) for n, ids in inputs.items()]))
    boxes = {box.id: box for box in graph.boxes}
    assert len(graph.arrows) == 7
    assert all(boxes[source].x + BOX_WIDTH < boxes[n].x for n, ids in inputs.items() for source in ids)
    assert len({(box.x // BOX_WIDTH, box.y // BOX_HEIGHT) for box in graph.boxes}) == 6
    assert all(box.x + BOX_WIDTH <= graph.width and box.y + BOX_HEIGHT <= graph.height for box in graph.boxes)


def test_discoveries_are_drawn_in_order_of_time():
    assert discoveries([8, 2], 10) == "M0 90H60.0V45.0H240.0V0.0H300"
