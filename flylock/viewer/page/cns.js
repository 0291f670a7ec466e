// The neurons as points. All are drawn when the view turns; only those that spiked are drawn for each frame.

import { byId, colour, make } from "./dom.js";
import { BufferAttribute, BufferGeometry, Points, PointsMaterial, Vector3 } from "./vendor/three.js";
import { View } from "./view.js";

const PICKING_PIXELS = 12;

export class Cns {
  #fired = [];
  #selected = null;
  #colours = {};
  #isDue = false;
  #point = new Vector3();

  constructor(neurons, select) {
    this.neurons = neurons;
    const clicked = (x, y) => {
      const found = this.#nearest(this.#fired, x, y, PICKING_PIXELS / 3) ?? this.#nearest(neurons.ids.keys(), x, y, PICKING_PIXELS);
      if (found !== undefined) select(found);
    };
    this.view = new View(byId("cns"), { azimuth: 0, elevation: 0, lowest: -1.5, redraw: () => this.#soon(), clicked });
    const isCrowded = neurons.count > 20000;
    this.material = new PointsMaterial({ size: isCrowded ? 1 : 2.5, sizeAttenuation: false, transparent: true, depthTest: false });
    this.material.opacity = isCrowded ? 0.22 : 0.55;
    this.dot = isCrowded ? 2.5 : 5;
    this.view.scene.add(new Points(new BufferGeometry().setAttribute("position", new BufferAttribute(neurons.places, 3)), this.material));
    this.overlay = byId("cns").appendChild(make("canvas"));
    const laidOut = neurons.count - neurons.at_somata;
    byId("placing").textContent = neurons.at_somata
      ? `At the soma positions in its files${laidOut ? `; ${laidOut.toLocaleString("en")} without one are laid out by class` : ""}.`
      : "Laid out by class: these are not real positions.";
  }

  paint() {
    this.material.color.set(colour("cell"));
    this.#colours = { spike: colour("spike"), ink: colour("ink") };
    this.#soon();
  }

  #soon() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      const { view, overlay } = this;
      const [toward, aside, above] = view.offset(3.7);
      view.camera.position.set(aside, above, toward);
      view.camera.lookAt(0, 0, 0);
      view.draw();
      [overlay.width, overlay.height] = [view.width * devicePixelRatio, view.height * devicePixelRatio];
      this.#isDue = false;
      this.show(this.#fired, this.#selected);
    });
  }

  onScreen(neuron) {
    return this.view.onScreen(this.#point.fromArray(this.neurons.places, 3 * neuron));
  }

  #nearest(neurons, x, y, reach) {
    let found;
    for (const neuron of neurons) {
      const at = this.onScreen(neuron);
      const distance = at ? Math.hypot(at[0] - x, at[1] - y) : Infinity;
      if (distance < reach) [found, reach] = [neuron, distance];
    }
    return found;
  }

  show(fired = this.#fired, selected = this.#selected) {
    [this.#fired, this.#selected] = [fired, selected];
    const { dot, view } = this;
    if (!view.width) return;
    const pen = this.overlay.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, view.width, view.height);
    pen.fillStyle = this.#colours.spike;
    for (const neuron of fired) {
      const at = this.onScreen(neuron);
      if (at) pen.fillRect(at[0] - dot / 2, at[1] - dot / 2, dot, dot);
    }
    const ring = selected !== null && this.onScreen(selected);
    if (!ring) return;
    pen.beginPath();
    pen.arc(...ring, 8, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: this.#colours.ink, lineWidth: 2 }).stroke();
  }
}
