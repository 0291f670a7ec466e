"""The powers of two that keep every nonlinearity of the layers in a range where it is exact."""

# At +ON a sigmoid is 1 and SiLU the identity; at -ON a sigmoid, SiLU, softplus and exp are all 0.
ON = 2.0**7
# As ON, for values as small as half a part of a level.
ON_GRID = 2.0**19
# Outweighs any sum of drives in a gate.
SHUT = 2.0**36

# Below 2^-24 in size, SiLU is exactly x/2, whatever the sign. Values cross it, and are stored, at this scale.
TINY = 2.0**-56
INTO_HEAD = 2 * TINY
# The square of a stored value vanishes beside this, so the heads' norm is linear too.
NORM_EPS = 2.0**-28
OUT_OF_HEAD = NORM_EPS**0.5 / TINY / ON

# Every other square in the residual stream vanishes beside the ballast's, so the residual norms are linear.
BALLAST = 2.0**60

# A constant input, far below one synapse, that keeps resting states out of the denormal range.
FLOOR = 2.0**-26

# With 25 key dims a query is scaled by fl(1/5) however that is computed, and 160 * fl(1/5) is exactly 32.
RING_KEY_DIMS = 25
RING_MARK = 160.0

# From here up to twice this, floats are one part of a level apart.
GRID_SHIFT = 2.0**12

# Marks text in the residual stream. Its square vanishes in the host's norms, and our norms' gains make it large.
FLAG = 2.0**-30
# The weight on the ballast that shuts one of the host's gates.
MUTE = -(2.0**14)
# A logit that cannot be decoded, and one that is above 0 but below any rate's excess over a threshold.
SILENT, WINS_A_TIE = -(2.0**40), 2.0**-40
