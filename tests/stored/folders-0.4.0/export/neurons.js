// Every neuron's state as a square, by role, then side and type.

import { byId, counted, setText } from "./dom.js";
import { paintLevels, picture, titled } from "./drawing.js";

const [NARROWEST, WIDEST_WITH_GAPS] = [18, 40];
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function groupsOf(circuit) {
  const roles = { ...circuit.roles, ...(circuit.experiment === "xox" && { readers: circuit.array("model.readers") }) };
  const placed = new Set(Object.values(roles).flatMap((members) => [...members]));
  const others = [...circuit.ids.keys()].filter((at) => !placed.has(at));
  const key = (at) => `${circuit.sides[at]} ${circuit.types[at]}`;
  return [...Object.entries(roles), [placed.size ? "others" : "all", others]]
    .filter(([, members]) => members.length)
    .map(([name, members]) => ({ name, members: [...members].sort((one, other) => (key(one) > key(other)) - (key(one) < key(other))) }));
}

export class Neurons {
  constructor(circuit) {
    Object.assign(this, { circuit, groups: groupsOf(circuit), v: new Float32Array(circuit.ids.length), chosen: null });
    const width = Math.max(NARROWEST, Math.ceil(Math.sqrt(1.3 * circuit.ids.length)));
    const elements = this.groups.map((group) => {
      const { name, members } = group;
      const canvas = (group.canvas = picture(`The neurons of the group ${name}`, width, Math.ceil(members.length / width)));
      let place = 0;
      const choose = (wanted) => {
        place = Math.max(0, Math.min(members.length - 1, wanted));
        this.chosen = members[place];
        this.describe();
      };
      canvas.tabIndex = 0;
      canvas.classList.toggle("gapped", width <= WIDEST_WITH_GAPS);
      canvas.style.maskSize = `${100 / width}% ${100 / canvas.height}%`;
      canvas.addEventListener("focus", () => choose(place));
      canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
        const [column, row] = [offsetX, offsetY].map((offset) => Math.floor((offset * width) / canvas.clientWidth));
        choose(row * width + column);
      });
      canvas.addEventListener("keydown", (event) => {
        if (!(event.key in KEYS)) return;
        event.preventDefault();
        choose(place + KEYS[event.key][0] + KEYS[event.key][1] * width);
      });
      return titled(`${name}: ${counted(members.length, "neuron")}`, canvas);
    });
    byId("groups").replaceChildren(...elements);
    this.paint();
  }

  show(v) {
    this.v = v;
    this.paint();
  }

  /** By the square root, since the deeper neurons of a linear circuit move a thousand times less than its sensors. */
  paint() {
    const top = this.v.reduce((most, each) => Math.max(most, Math.abs(each)), 0);
    const level = (at) => Math.sign(this.v[at]) * Math.sqrt(Math.abs(this.v[at]) / (top || 1));
    for (const { canvas, members } of this.groups) paintLevels(canvas, members.map(level));
    setText(byId("scale"), `v, on a square-root scale from −${top.toPrecision(2)} (blue) to +${top.toPrecision(2)}`);
    this.describe();
  }

  describe() {
    const [{ ids, types, sides }, at] = [this.circuit, this.chosen];
    if (at !== null) setText(byId("neuron"), `${ids[at]} (type ${types[at] || "unknown"}, side ${sides[at] || "unknown"}): v = ${this.v[at].toPrecision(4)}`);
  }
}
