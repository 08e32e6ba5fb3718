"""The yardstick of speed.py, which gives it a private home: Flowfile's own way of testing parity, in a loop.

Default settings, a flow per exporter, each script run twice, no generation and no isolation.
For each line on its input it checks a batch of flows, and prints their nodes and the CPU seconds that they took.
"""

import linecache
import logging
import resource
import sys
import time
from pathlib import Path

from flowfile_core.flowfile.code_generator import export_flow_to_flowframe, export_flow_to_polars
from flowfile_core.flowfile.manage.io_flowfile import open_flow
from polars.testing import assert_frame_equal

BATCH = 10
MAX_DESCRIPTORS = 10_000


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
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, MAX_DESCRIPTORS), most))  # each flow leaks a few
    flow = Path(sys.argv[1])
    check(flow)
    for _ in sys.stdin:
        began = time.process_time()
        nodes = sum(check(flow) for _ in range(BATCH))
        print(nodes, time.process_time() - began, flush=True)
