// The cartpole and tic-tac-toe models in the browser: v <- (1 - a) v + a phi(k W v + b + u), four times for each input.

import { gpuStepper } from "./webgpu.js";

const STEPS = 4;
const RANGES = [2.4, 3, 0.21, 3.5];

function cartpole(circuit) {
  const each = (value) => new Float32Array(circuit.ids.length).fill(value);
  const side = circuit.sides.map((name) => (name === "R") - (name === "L"));
  return {
    constants: { a: each(0.5), k: each(1), b: each(0), saturates: false },
    drive(shown) {
      const [position, velocity, angle, rate] = RANGES.map((range, at) => Math.max(-1, Math.min(1, shown[at] / range)));
      const [g1, g2, g3, g4, g5] = shown.slice(4);
      const senses = { angle: g1 * angle + g4 * position + g5 * velocity, rate: g2 * rate, drift: -g3 * velocity };
      const u = each(0);
      for (const [role, level] of Object.entries(senses)) for (const at of circuit.roles[role]) u[at] += side[at] * level;
      return u;
    },
    read: (v) => [-1, 1].map((own) => circuit.roles.steering.reduce((sum, at) => (side[at] === own ? sum + v[at] : sum), 0)),
  };
}

function xox(circuit) {
  const [channels, readers, centres, projection] = ["channels", "readers", "centres", "projection"].map((name) => circuit.array(`model.${name}`));
  return {
    constants: {
      a: circuit.array("model.leak_logits").map((q) => 1 / (1 + Math.exp(-q))),
      k: circuit.array("model.log_gains").map((p) => 3 * Math.exp(p)),
      b: circuit.array("model.biases"),
      saturates: true,
    },
    drive: (board) => Float32Array.from(channels, (channel) => (channel >= 27 ? 0 : board[channel % 9] === Math.floor(channel / 9) ? 2 : -1)),
    read: (v, board) =>
      board.map((mark, square) => (mark ? -Infinity : readers.reduce((sum, at, row) => sum + (v[at] - centres[row]) * projection[9 * row + square], 0))),
  };
}

function plainStepper({ starts, pre, weights }, { a, k, b, saturates }) {
  return {
    where: "in this browser, in JavaScript",
    close() {},
    async steps(v, u, count) {
      for (let step = 0; step < count; step++) {
        const before = v;
        v = before.map((own, at) => {
          let m = 0;
          for (let edge = starts[at]; edge < starts[at + 1]; edge++) m += weights[edge] * before[pre[edge]];
          const x = k[at] * m + b[at] + u[at];
          return (1 - a[at]) * own + a[at] * (saturates ? x / (1 + Math.abs(x)) : x);
        });
      }
      return v;
    },
  };
}

export async function localEngine(circuit) {
  const size = circuit.ids.length;
  const wires = { starts: new Int32Array(size + 1), pre: circuit.array("model.wires.pre"), weights: circuit.array("model.wires.weights") };
  for (const receiver of circuit.array("model.wires.post")) wires.starts[receiver + 1]++;
  for (let at = 0; at < size; at++) wires.starts[at + 1] += wires.starts[at];
  const model = { cartpole, xox }[circuit.experiment](circuit);
  const stepper = (await gpuStepper(wires, model.constants)) ?? plainStepper(wires, model.constants);
  let v = null;
  return {
    ...stepper,
    async ask({ restart, shown }) {
      v = await stepper.steps(restart ? new Float32Array(size) : v, model.drive(shown), STEPS);
      return { v, outputs: model.read(v, shown) };
    },
  };
}
