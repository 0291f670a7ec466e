// A cue at the first step, noise after it, and what the readout would answer at each step.

import { byId, colour, make } from "./dom.js";
import { chooser, largest, paintLevels, picture, softmax, titled } from "./drawing.js";

const [CHANNELS, NOISE, NAMES] = [16, 0.05, ["A", "B"]];
const gaussian = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());

export class Recall {
  title = "Delayed recall";
  pace = 60;

  constructor({ ask, tell, inTurn, element }) {
    Object.assign(this, { ask, tell, inputs: picture("The input, by channel and step", 1, CHANNELS), line: picture("The readout, by step", 900, 240, "") });
    this.inputs.style.height = "10rem";
    const controls = make(
      "div",
      { className: "bar" },
      chooser("cue", "Cue", [["", "at random"], ...NAMES.entries()]),
      chooser("length", "Steps", [10, 50, 100, 200].map((steps) => [steps, String(steps)])),
    );
    controls.addEventListener("change", () => inTurn(() => this.restart()));
    element.append(controls, titled("Input: the cue is in the first column, A on top and B below it", this.inputs), titled("Readout, from sure of B (bottom) to sure of A (top)", this.line));
  }

  open() {
    [this.right, this.trials] = [0, 0];
    return this.restart();
  }

  restart() {
    [this.cue, this.steps] = [Number(byId("cue").value || Math.random() < 0.5), Number(byId("length").value)];
    [this.history, this.isOver, this.inputs.width] = [[], false, this.steps];
    return this.advance();
  }

  async advance() {
    const restart = !this.history.length;
    const shown = Array.from({ length: CHANNELS }, (_, channel) => NOISE * gaussian() + (restart && channel === this.cue));
    const { outputs } = await this.ask({ restart, shown });
    this.history.push({ shown, belief: softmax(outputs)[0] });
    this.isOver = this.history.length === this.steps;
    this.trials += this.isOver;
    this.right += this.isOver && largest(outputs) === this.cue;
    const now = this.isOver ? `it answers ${NAMES[largest(outputs)]}` : `step ${this.history.length} of ${this.steps}`;
    this.tell(`Cue ${NAMES[this.cue]}: ${now}. Right so far: ${this.right} of ${this.trials}.`);
    this.paint();
  }

  paint() {
    if (!this.history) return;
    paintLevels(this.inputs, Array.from({ length: CHANNELS * this.steps }, (_, at) => 4 * (this.history[at % this.steps]?.shown[Math.floor(at / this.steps)] ?? 0)));
    const [{ width, height }, context] = [this.line, this.line.getContext("2d")];
    context.reset();
    context.fillStyle = colour("line");
    context.fillRect(0, height / 2 - 1, width, 2);
    this.history.forEach(({ belief }, step) => context.lineTo(((step + 0.5) * width) / this.steps, 8 + (1 - belief) * (height - 16)));
    Object.assign(context, { strokeStyle: colour("accent"), lineWidth: 4, lineJoin: "round" }).stroke();
  }
}
