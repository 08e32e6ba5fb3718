"""The yardstick of speed.py, which gives it a private home: Flowfile's own way of testing parity, in a loop.

Default settings, a flow per exporter, each script run twice, no generation and no isolation.
"""

import linecache
import logging
import sys
import time
from pathlib import Path

from flowfile_core.flowfile.code_generator import export_flow_to_flowframe, export_flow_to_polars
from flowfile_core.flowfile.manage.io_flowfile import open_flow
from polars.testing import assert_frame_equal

FLOWS = 100  # few enough for the descriptors that each one leaks


def check(path: Path) -> int:
    for export in (export_flow_to_polars, export_flow_to_flowframe):
        graph = open_flow(path)
        code = export(graph)
        linecache.cache["script"] = (len(code), None, code.splitlines(True), "script")
        for _ in range(2):
            namespace: dict = {}
            exec(compile(code, "script", "exec"), namespace)
            exported = namespace["run_etl_pipeline"]().collect()
        graph.run_graph()
        assert_frame_equal(exported, graph.nodes[-1].get_resulting_data().collect(), check_row_order=False)
    return len(graph.nodes)


if __name__ == "__main__":
    logging.disable(logging.CRITICAL)
    check(Path(sys.argv[1]))
    began = time.process_time()
    nodes = sum(check(Path(sys.argv[1])) for _ in range(FLOWS))
    print(nodes / (time.process_time() - began))
