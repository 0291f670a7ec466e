"""The constants of Shiu et al.'s leaky integrate-and-fire model. docs/model.md gives the equations."""

STEPS_PER_MS = 10
DELAY_STEPS = 18
REFRACTORY_STEPS = 22

MEMBRANE_TAU_MS = 20.0
SYNAPSE_TAU_MS = 5.0
READOUT_TAU_MS = 30.0
ADAPTATION_TAU_MS = 200.0

THRESHOLD_MV = 7.0
SYNAPSE_MV = 0.275
ADAPTATION_MV = 16.0
KICK_MV = 68.75

TOP_LEVEL = 15
LEVEL_PARTS = 2048  # a level is a multiple of 1/2048, so that sums of drives are exact in any order
DRIVE_UNIT_MV = 1 / 1024  # one level at a gain of one sixteenth
GAIN_SIXTEENTHS = (16, 17, 15, 18, 14, 19, 13)

# A TICK delivers the previous step's input, so it sees both spans one step longer.
LOOK_BACK = DELAY_STEPS + 1
PHASES = REFRACTORY_STEPS + 1
# An excited neuron loses the input of the step in which it spikes, so it can spike in every other step at most.
EXCITED_SPIKES_PER_BLOCK = (LOOK_BACK + 1) // 2
