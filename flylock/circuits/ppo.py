"""Stable-Baselines3's PPO on a course of levels, seen through a `Gamer`."""

import warnings
from collections import deque
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnvWrapper, VecNormalize

from fly_core.circuits.models.platformer import CLIP, HIDDEN, VARIANCE_FLOOR, BareRetina, Gamer, Platformer
from flylock.circuits.attempts import open_level
from flylock.circuits.game.environment import LEVELS

ROLLOUT = 4096
MINIBATCH = 512
PRACTICE_SHARE = 0.5
REMEMBERED_FAILURES = 32
PRACTICE_RUN_UP = 200
PRACTICE_IDLE_FRAMES = 224

# The circuit in front of the policy is what needs the GPU.
warnings.filterwarnings("ignore", "You are trying to run PPO on the GPU")


def is_finite(module: torch.nn.Module) -> bool:
    return all(each.isfinite().all() for each in module.state_dict().values())


class Course(gymnasium.Env[np.ndarray, np.int64]):
    """Draws a level for each episode. In our own game, half of them start shortly before a recent failure."""

    def __init__(self, levels: Sequence[str], shares: np.ndarray, failures: Sequence[deque[int]]) -> None:
        self._names = levels
        self._levels = list(map(open_level, levels))
        self._shares = shares
        self._failures = failures
        self.observation_space = self._levels[0].observation_space
        self.action_space = self._levels[0].action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        random = self.np_random
        self._level = int(random.choice(len(self._levels), p=self._shares))
        practice = None
        if (failures := self._failures[self._level]) and random.random() < PRACTICE_SHARE:
            before = failures[random.integers(len(failures))] - random.integers(PRACTICE_RUN_UP)
            practice = {"before": before, "idle_frames": int(random.integers(PRACTICE_IDLE_FRAMES))}
        return self._levels[self._level].reset(seed=int(random.integers(2**31)), options=practice)[0], {}

    def step(self, action: np.int64) -> tuple[np.ndarray, Any, bool, bool, dict[str, Any]]:
        frame, reward, ended, cut_short, info = self._levels[self._level].step(action)
        if (ended or cut_short) and self._names[self._level] in LEVELS and not info["is_success"]:
            self._failures[self._level].append(info["x"])
        return frame, reward, ended, cut_short, {}

    def close(self) -> None:
        for level in self._levels:
            level.close()


class Seen(VecEnvWrapper):
    """Gives the policy's input in place of the frames."""

    def __init__(self, courses: DummyVecEnv, model: Platformer | BareRetina) -> None:
        super().__init__(courses, gymnasium.spaces.Box(-np.inf, np.inf, (model.policy.inputs,), np.float32))
        self._model = model

    def reset(self) -> np.ndarray:
        self._gamer = Gamer(self._model, self.num_envs)
        return self._gamer.observe(np.asarray(self.venv.reset()))

    def step_async(self, actions: np.ndarray) -> None:
        self._gamer.last_actions = actions
        self.venv.step_async(actions)

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        frames, rewards, ended, _ = self.venv.step_wait()
        self._gamer.restart(ended)
        return self._gamer.observe(np.asarray(frames)), rewards, ended, [{} for _ in ended]


class _Trunk(BaseFeaturesExtractor):
    """The two hidden layers as a feature extractor, so that the policy and the value head share them."""

    def __init__(self, space: gymnasium.Space[np.ndarray], layers: torch.nn.Module) -> None:
        super().__init__(space, HIDDEN)
        self.layers = layers

    def forward(self, observed: torch.Tensor) -> torch.Tensor:
        return self.layers(observed)


class Trainer:
    """Trains `model.policy` in place. A round depends on nothing but its seed and this state."""

    def __init__(
        self, model: Platformer | BareRetina, levels: Sequence[str], environments: int, rate: float, device: str
    ) -> None:
        self._policy = model.policy
        self._shares = np.zeros(len(levels))
        self._is_checked = isinstance(model, Platformer)
        self._failures = [deque[int](maxlen=REMEMBERED_FAILURES) for _ in levels]
        courses = DummyVecEnv([lambda: Course(levels, self._shares, self._failures)] * environments)
        self._seen = VecNormalize(Seen(courses, model), norm_reward=False, clip_obs=CLIP, epsilon=VARIANCE_FLOOR)
        network = {"features_extractor_class": _Trunk, "features_extractor_kwargs": {"layers": model.policy.trunk}}
        network |= {"net_arch": [], "optimizer_kwargs": {"eps": 1e-5, "fused": True}}
        self._ppo = PPO(
            "MlpPolicy",
            self._seen,
            rate,
            n_steps=ROLLOUT // environments,
            batch_size=MINIBATCH,
            n_epochs=4,
            gamma=0.9,
            gae_lambda=0.95,
            clip_range=0.2,
            vf_coef=0.5,
            max_grad_norm=0.5,
            policy_kwargs=network,
            device=device,
        )
        self._ppo.set_logger(Logger(None, []))  # the default one makes a folder

    def train(self, rollouts: int, shares: np.ndarray, entropy: float, seed: int) -> None:
        self._shares[:] = shares
        self._ppo.ent_coef = entropy
        self._ppo.set_random_seed(seed)
        statistics: Any = self._seen.obs_rms
        try:
            self._ppo.learn(rollouts * ROLLOUT, log_interval=None)  # type: ignore[arg-type]
        except ValueError:  # which is how PyTorch refuses a NaN; `lockstep` reports a circuit's, and no other
            if not self._is_checked or (np.isfinite(statistics.mean).all() and is_finite(self._ppo.policy)):
                raise
        self._policy.head.load_state_dict(self._ppo.policy.action_net.state_dict())
        self._policy.means.copy_(torch.tensor(statistics.mean))
        self._policy.variances.copy_(torch.tensor(statistics.var))

    def state_dict(self) -> dict[str, Any]:
        statistics = {name: torch.tensor(np.asarray(each)) for name, each in vars(self._seen.obs_rms).items()}
        networks = {"policy": self._ppo.policy.state_dict(), "optimizer": self._ppo.policy.optimizer.state_dict()}
        return networks | {"statistics": statistics, "failures": list(map(list, self._failures))}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._ppo.policy.load_state_dict(state["policy"])
        self._ppo.policy.optimizer.load_state_dict(state["optimizer"])
        vars(self._seen.obs_rms).update({name: each.numpy() for name, each in state["statistics"].items()})
        for failures, saved in zip(self._failures, state["failures"], strict=True):
            failures.extend(saved)

    def close(self) -> None:
        self._seen.close()
