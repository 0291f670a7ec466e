"""The driver and `torch.cuda`."""

import ctypes
import time
from contextlib import contextmanager, nullcontext
from functools import partial
from types import SimpleNamespace

from fly_core.support import devices

NAME = "imitation of a GPU"


def imitate_driver(monkeypatch, status):
    """`status` is what cuInit returns, or None for no driver."""

    def load(name):
        if status is None:
            raise OSError(name)
        return SimpleNamespace(cuInit=lambda flags: status, cuDriverGetVersion=lambda version: 0)

    monkeypatch.setattr(devices, "ctypes", SimpleNamespace(CDLL=load, c_int=ctypes.c_int, byref=ctypes.byref))
    devices.find_gpu.cache_clear()


class Event:
    def __init__(self, recorder, enable_timing):
        self._recorder, self.stamp = recorder, None

    def record(self):
        self.stamp = time.perf_counter()

    def synchronize(self):
        assert self.stamp
        self._recorder.wait_for_the_gpu("an event")

    def elapsed_time(self, end):
        return 1000 * (end.stamp - self.stamp)


@contextmanager
def imitate_gpu(monkeypatch):
    """Yields the recorder, which counts what the GPU is asked to do."""
    import torch

    import fly_core.engines.stock.engine  # noqa: F401  transformers looks for a GPU when it is imported
    from imitation.counts import count_steps
    from imitation.graphs import Recorder
    from imitation.kernels import interpret_kernels
    from imitation.tensors import SeparateMemory

    recorder = Recorder()
    stream = SimpleNamespace(wait_stream=lambda other: None)
    properties = SimpleNamespace(name=NAME, major=9, minor=0, total_memory=0, multi_processor_count=1)
    answers = {
        "is_available": True,
        "current_device": 0,
        "get_device_name": NAME,
        "get_device_capability": (9, 0),
        "get_device_properties": properties,
        "Stream": stream,
        "current_stream": stream,
        "stream": nullcontext(),
        "device": nullcontext(),
        "memory_reserved": 0,
        "max_memory_reserved": 0,
        "empty_cache": None,
        "reset_peak_memory_stats": None,
    }
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer: answer)
    monkeypatch.setattr(torch.cuda, "synchronize", lambda *_: recorder.wait_for_the_gpu("synchronize"))
    monkeypatch.setattr(torch.cuda, "is_current_stream_capturing", lambda: recorder.capture is not None)
    monkeypatch.setattr(torch.backends.cudnn, "is_acceptable", lambda tensor: False)  # or a CUDA build would load it
    monkeypatch.setattr(torch.cuda, "Event", partial(Event, recorder))
    monkeypatch.setattr(torch.cuda, "CUDAGraph", recorder.new_graph)
    monkeypatch.setattr(torch.cuda, "graph", recorder.capturing)
    profile = torch.profiler.profile
    on_the_cpu = [torch.profiler.ProfilerActivity.CPU]
    monkeypatch.setattr(torch.profiler, "profile", lambda activities: profile(activities=on_the_cpu))
    imitate_driver(monkeypatch, status=0)
    interpret_kernels(monkeypatch, recorder)
    count_steps(monkeypatch, recorder)
    with SeparateMemory(recorder):
        yield recorder
