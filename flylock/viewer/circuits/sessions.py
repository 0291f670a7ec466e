"""The page's WebSocket: each visitor has a run of their own, which each request advances by one input."""

import asyncio
import base64
import json
from contextlib import closing, suppress
from functools import lru_cache
from typing import Any

import numpy as np
from starlette.websockets import WebSocket, WebSocketDisconnect

from fly_core.circuits.files import load_circuit
from fly_core.circuits.model import Player
from fly_core.support.errors import InputError
from flylock.circuits.design import lazily, require_libraries
from flylock.viewer.circuits.scene import Scene
from flylock.viewer.clients import MOST_CLIENTS, REFUSED, TOO_MANY
from flylock.viewer.files import as_json

LOADED_MODELS = 4
LARGEST_INPUT = 1e6
INPUTS = {"recall": 16, "cartpole": 9, "xox": 9}


def _encoded(array: np.ndarray) -> str:
    return base64.b64encode(array.tobytes()).decode()


class Shown:
    """A session in which the page has the task, and sends each input."""

    def __init__(self, model: Any, scene: Scene, request: dict[str, Any]) -> None:
        self._player = Player(model, 1)
        self._inputs = INPUTS[scene.experiment]

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        shown = np.array(request["shown"], np.float64)
        if shown.shape != (self._inputs,) or not (abs(shown) <= LARGEST_INPUT).all():
            raise ValueError(f"the input must be {self._inputs} numbers")
        self._player.show(shown[None])
        return {"v": _encoded(self._player.v.cpu().numpy()), "outputs": self._player.outputs()[0].tolist()}

    def close(self) -> None:
        pass


class Played:
    """A session in which the server runs the game as well as the circuit."""

    def __init__(self, model: Any, scene: Scene, request: dict[str, Any]) -> None:
        attempts = lazily("attempts")
        level = request["level"]
        start = request["start"]
        if level not in scene.levels or type(start) is not int or start not in range(2**31):
            raise ValueError("there is no such level or start")
        self._game = attempts.open_level(level)
        self._gamer = attempts.Gamer(model, 1)
        self._frame = attempts.begin(self._game, level, start)
        self._ending = ""
        self._names = attempts.action_names(level, model.policy.actions)

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        if self._ending:
            raise ValueError("the attempt is over")
        frame = np.array(self._frame)
        gamer = self._gamer
        (action,) = gamer.act(np.zeros_like(frame[None]) if request["blind"] else frame[None])
        self._frame, _, ended, cut_short, info = self._game.step(action)
        if ended or cut_short:
            failed = "failed" if "is_success" in info else "ended"
            self._ending = "finished" if info.get("is_success") else failed if ended else "out of time"
        seen = {"frame": _encoded(frame), "shape": frame.shape[:2], "contrast": gamer.contrast[0].tolist()}
        thought = {"v": _encoded(gamer.player.v.cpu().numpy()), "outputs": gamer.logits[0].tolist()}
        return seen | thought | {"actions": self._names, "ending": self._ending}

    def close(self) -> None:
        self._game.close()


class Sessions:
    def __init__(self, scene: Scene, device: str) -> None:
        self._scene = scene
        self._visitors = 0
        self._kind = Played if scene.experiment == "platformer" else Shown
        self._model = lru_cache(LOADED_MODELS)(lambda name: load_circuit(scene.models[name], device))
        self._model(next(iter(scene.models)))
        if self._kind is Played:
            require_libraries("the platformer", ("gymnasium",))
            lazily("attempts").count_actions(scene.levels, (1, 1))

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        code = TOO_MANY
        reason = f"there are {MOST_CLIENTS} visitors already"
        if self._visitors < MOST_CLIENTS:
            self._visitors += 1
            try:
                await self._talk(socket)
            except (InputError, KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
                code = REFUSED
                reason = f"cannot do that: {error!r}"
            except WebSocketDisconnect:
                return
            finally:
                self._visitors -= 1
        with suppress(RuntimeError, WebSocketDisconnect):
            await socket.close(code, reason.encode("ascii", "replace").decode()[:120])

    async def _talk(self, socket: WebSocket) -> None:
        """Answer a visitor's requests. One that names a model starts that model from rest."""
        request = json.loads(await socket.receive_text())
        while True:
            model = await asyncio.to_thread(self._model, request.pop("model") if isinstance(request, dict) else None)
            with closing(self._kind(model, self._scene, request)) as session:
                while "model" not in request:
                    await socket.send_text(as_json(await asyncio.to_thread(session.answer, request)).decode())
                    request = json.loads(await socket.receive_text())
