"""What the imitation counts. A real GPU's time can be planned from these, and from nothing else that it gives."""

STEPS = "steps"  # of a batch, however many flies it has
LAUNCHES = "launches"  # kernels, copies and graphs that the host starts
SYNCHRONISATIONS = "synchronisations"  # times that the host waits for the GPU


def count_steps(monkeypatch, recorder):
    from fly_core.engines.cuda.batch import CudaBatch
    from fly_core.engines.stock.batch import StockBatch

    def counting(follow):
        def counted(batch, stimuli, end):
            start = batch.step
            recordings = follow(batch, stimuli, end)
            if isinstance(batch, CudaBatch) or batch._decoder.ticks.device.type == "cuda":
                recorder.count(STEPS, batch.step - start)
            return recordings

        return counted

    for kind in (CudaBatch, StockBatch):
        monkeypatch.setattr(kind, "follow", counting(kind.follow))
