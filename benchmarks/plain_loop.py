"""The yardstick of speed.py, which gives it a private home: Flowfile's own way of testing parity, in a loop.

Default settings, a flow per exporter, each script run twice, no generation and no isolation.
For each path on its input it checks that flow, and prints the CPU seconds that this took. A flow that fails ends
early, which flatters this loop.
"""

import linecache
import logging
import resource
import sys
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path

from flowfile_core.flowfile.code_generator import export_flow_to_flowframe, export_flow_to_polars
from flowfile_core.flowfile.manage.io_flowfile import open_flow
from polars.exceptions import PanicException
from polars.testing import assert_frame_equal

MAX_DESCRIPTORS = 10_000


def check(path: Path) -> None:
    for export in (export_flow_to_polars, export_flow_to_flowframe):
        graph = open_flow(path)
        finals = [node for node in graph.nodes if not node.leads_to_nodes]
        for node in finals:
            node.setting_input.is_flow_output = True
        code = export(graph)
        linecache.cache["script"] = (len(code), None, code.splitlines(True), "script")
        for _ in range(2):
            namespace: dict = {}
            exec(compile(code, "script", "exec"), namespace)
            returned = namespace["run_etl_pipeline"]()
            frames = returned if isinstance(returned, dict) else {f"node_{finals[-1].node_id}": returned}
            exported = {name: frame.collect() for name, frame in frames.items()}
        graph.run_graph()
        for node in finals:
            ours = node.get_resulting_data().collect()
            assert_frame_equal(exported[f"node_{node.node_id}"], ours, check_row_order=False, check_column_order=False)


if __name__ == "__main__":
    logging.disable(logging.CRITICAL)
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, MAX_DESCRIPTORS), most))  # each flow leaks a few
    for line in sys.stdin:
        began = time.process_time()
        with suppress(Exception, PanicException), redirect_stdout(None):
            check(Path(line.strip()))
        print(time.process_time() - began, flush=True)
