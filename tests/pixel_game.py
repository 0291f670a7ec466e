"""A Gymnasium environment that is not ours: name the side that has the stripes."""

import gymnasium
import numpy as np


class Stripes(gymnasium.Env):
    observation_space = gymnasium.spaces.Box(0, 255, (17, 25, 3), np.uint8)
    action_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.side, self.frame = int(self.np_random.integers(2)), np.zeros((17, 25, 3), np.uint8)
        self.frame[::2, 13 * self.side :][:, :12] = 255
        return self.frame, {}

    def step(self, action):
        return self.frame, float(action == self.side), True, False, {"is_success": action == self.side}


gymnasium.register("Stripes-v0", Stripes)
