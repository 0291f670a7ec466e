// The game's frame, the contrast that the retina makes of it, and the policy's choice.

import { byId, make } from "./dom.js";
import { chooser, paintLevels, picture, softmax, titled } from "./drawing.js";
import { bytesOf } from "./remote.js";

const STARTS = 31;

export class Platformer {
  title = "Platformer";
  pace = 1000 / 15;

  constructor({ scene, ask, tell, inTurn, element }) {
    Object.assign(this, { ask, tell, frame: picture("The game", 1, 1), retina: picture("What the eye sees", 1, 1) });
    this.choices = make("div", { className: "gauges" });
    const level = Object.assign(chooser("level", "Level", scene.levels.map((name) => [name, name])), { onchange: () => inTurn(() => this.restart()) });
    element.append(
      make("div", { className: "bar" }, level, make("label", {}, make("input", { id: "blind", type: "checkbox" }), "Blind")),
      make("div", { className: "pair" }, titled("The game", this.frame), titled("What the eye sees: contrast", this.retina)),
      titled("The policy takes its likeliest action", this.choices),
    );
  }

  open(circuit) {
    [this.retina.height, this.retina.width] = circuit.array("places.retina");
    return this.restart();
  }

  restart() {
    this.decisions = 0;
    return this.advance();
  }

  async advance() {
    const beginning = !this.decisions && { restart: true, level: byId("level").value, start: Math.floor(STARTS * Math.random()) };
    const { frame, shape, contrast, outputs, actions, ending } = await this.ask({ ...beginning, blind: byId("blind").checked });
    [this.frame.height, this.frame.width] = shape;
    const [bytes, image] = [bytesOf(frame), new ImageData(shape[1], shape[0])];
    for (let at = 0; at < image.data.length; at++) image.data[at] = at % 4 === 3 ? 255 : bytes[at - (at >> 2)];
    this.frame.getContext("2d").putImageData(image, 0, 0);
    this.retina.style.aspectRatio = shape[1] / shape[0];
    const rows = softmax(outputs).map((value, at) => [make("span", {}, actions[at]), make("meter", { value, ariaLabel: actions[at] }), make("span", {}, `${Math.round(100 * value)}%`)]);
    this.choices.replaceChildren(...rows.flat());
    [this.contrast, this.isOver] = [contrast, Boolean(ending)];
    this.tell(`Decision ${++this.decisions}${ending ? `: ${ending}` : ""}.`);
    this.paint();
  }

  paint() {
    paintLevels(this.retina, this.contrast ?? []);
  }
}
