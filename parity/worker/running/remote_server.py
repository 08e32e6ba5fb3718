"""Flowfile's worker, serving on a socket that it inherits. Each of its tasks imports this file again."""

from parity.worker.running.remote_tracing import trace_this_process

trace_this_process()

if __name__ == "__main__":
    import multiprocessing
    import sys

    from parity.adapter.names import load_plugin
    from parity.adapter.remote_engine import serve_remote_engine

    load_plugin(sys.argv.pop())
    multiprocessing.get_context("spawn").Lock()  # if the sandbox refuses this, every task would fail
    serve_remote_engine(int(sys.argv.pop()))
