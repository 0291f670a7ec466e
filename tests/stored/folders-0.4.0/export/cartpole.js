// The cart, by the equations and limits of Gymnasium's CartPole-v1, and the five gains.

import { byId, colour, make } from "./dom.js";
import { largest, picture, titled } from "./drawing.js";

const GAINS = ["angle", "rate", "drift", "position", "velocity"];
const [GRAVITY, MASS, POLE_MASS, HALF_LENGTH, FORCE, TAU] = [9.8, 1.1, 0.1, 0.5, 10, 0.02];
const [TRACK, TILT, SHOVE] = [2.4, (12 * Math.PI) / 180, 0.5];

export function pushed([x, velocity, angle, rate], action) {
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const shove = ((action ? FORCE : -FORCE) + POLE_MASS * HALF_LENGTH * rate ** 2 * sin) / MASS;
  const swing = (GRAVITY * sin - cos * shove) / (HALF_LENGTH * (4 / 3 - (POLE_MASS * cos ** 2) / MASS));
  return [x + TAU * velocity, velocity + TAU * (shove - (POLE_MASS * HALF_LENGTH * swing * cos) / MASS), angle + TAU * rate, rate + TAU * swing];
}

export class Cartpole {
  title = "Cartpole";
  pace = 1000 * TAU;

  constructor({ ask, tell, inTurn, element }) {
    Object.assign(this, { ask, tell, canvas: picture("The cart and its pole", 1000, 330, "") });
    const button = (id, words, action) => make("button", { id, type: "button", onclick: () => inTurn(action) }, words);
    const sliders = GAINS.flatMap((name, at) => [
      make("label", { htmlFor: name }, name),
      make("input", { id: name, type: "range", min: 0, step: "any", oninput: ({ target }) => this.setGain(at, target.valueAsNumber) }),
      make("output", { id: `${name}-gain`, ariaLive: "off" }),
    ]);
    const buttons = [
      button("left", "Shove left", () => (this.state[3] -= SHOVE)),
      button("right", "Shove right", () => (this.state[3] += SHOVE)),
      button("tuned", "Tuned gains", () => this.useTunedGains()),
    ];
    element.append(this.canvas, make("div", { className: "bar" }, ...buttons), titled("Gains", make("div", { className: "gauges" }, ...sliders)));
  }

  setGain(at, gain) {
    this.gains[at] = byId(GAINS[at]).value = gain;
    byId(`${GAINS[at]}-gain`).value = gain.toFixed(2);
  }

  useTunedGains() {
    this.gains = [];
    this.tuned.forEach((gain, at) => {
      byId(GAINS[at]).max = Math.max(3, 2 * gain);
      this.setGain(at, gain);
    });
  }

  open(circuit) {
    this.tuned = circuit.array("model.gains");
    this.useTunedGains();
    return this.restart();
  }

  restart() {
    [this.state, this.steps] = [Array.from({ length: 4 }, () => 0.1 * Math.random() - 0.05), 0];
    return this.advance();
  }

  async advance() {
    const { outputs } = await this.ask({ restart: !this.steps, shown: [...this.state, ...this.gains] });
    this.state = pushed(this.state, (this.action = largest(outputs)));
    const [x, , angle] = this.state;
    const ending = Math.abs(angle) > TILT ? "the pole fell" : Math.abs(x) > TRACK ? "the cart left the track" : "";
    this.isOver = Boolean(ending);
    this.tell(`Step ${++this.steps}: ${ending || `${Math.abs(x).toFixed(2)} m from the centre`}.`);
    this.paint();
  }

  paint() {
    if (!this.state) return;
    const [[x, , angle], context] = [this.state, this.canvas.getContext("2d")];
    const box = (name, ...place) => Object.assign(context, { fillStyle: colour(name) }).fillRect(...place);
    context.reset();
    context.setTransform(185, 0, 0, -185, 500, 260);
    box("grid", -TRACK, -0.14, 2 * TRACK, 0.02);
    for (const mark of [-TRACK, 0, TRACK]) box("soft", mark - 0.01, -0.24, 0.02, 0.12);
    context.translate(x, 0);
    box("accent", -0.25, -0.12, 0.5, 0.24);
    box("ink", this.action ? -0.37 : 0.27, -0.03, 0.1, 0.06);
    context.rotate(-angle);
    box("warm", -0.03, 0, 0.06, 2 * HALF_LENGTH);
  }
}
