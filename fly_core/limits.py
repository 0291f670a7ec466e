"""Sizes past which input is refused. docs/inputs.md lists them."""

NEURONS = 1_000_000
CONNECTION_ROWS = 200_000_000
ANNOTATION_ROWS = 5_000_000
FILE_BYTES = 8 * 2**30
LABEL_CHARACTERS = 200

# Sums of integers are exact in fp32, in any order, only below this.
INPUT_SYNAPSES = 2**24

STIMULUS_ROWS = 1_000_000
SPIKE_ROWS = 100_000_000
REGISTERS = 10_000
DURATION_MS = 10_000_000
THREADS = 256

MESSAGE_CHARACTERS = 200
REMEMBERED_REPORTS = 100
STARTS = 1000
CALIBRATION_BYTES, EPISODES_BYTES = 2**22, 2**30

FLIES = 4096
BATCH_NEURONS = {"fused": 2**27, "stock": 2**22}  # flies times neurons
SIMULATED_FLIES = 256  # each holds two files open
