"""A job's process: `python -m gpu.stages.job ORDER_FILE PIPE_DESCRIPTOR`."""

import faulthandler
import os
import pickle
import signal
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from pkgutil import resolve_name


def main():
    # A crash, or the supervisor's SIGTERM, leaves every thread's stack in the log.
    faulthandler.enable()
    faulthandler.register(signal.SIGTERM, chain=True)
    settings, names, known = pickle.loads(Path(sys.argv[1]).read_bytes())
    pipe = Connection(int(sys.argv[2]), readable=False)
    resolve_name(settings.worker)(settings, names, known, pipe.send)
    os._exit(0)  # unloading PyTorch would take seconds of the next job's time


if __name__ == "__main__":
    main()
