"""Set-up that is slow to make, made once for all of pytest's workers."""

import fcntl
import hashlib
import os
import pickle
from pathlib import Path


def once(name, make):
    """Return what `make()` returned the first time that any worker of this session asked for `name`."""
    path = Path(os.environ["FLYLOCK_TESTS_FOLDER"], hashlib.sha256(name.encode()).hexdigest())
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            path.write_bytes(pickle.dumps(make()))
        return pickle.loads(path.read_bytes())
