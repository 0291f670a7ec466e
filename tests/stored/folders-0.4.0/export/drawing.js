// What the tasks' pictures share.

import { colour, make } from "./dom.js";

const channels = (name) => {
  const digits = colour(name).slice(1);
  return (digits.length === 3 ? [...digits].map((each) => each + each) : digits.match(/../g)).map((each) => parseInt(each, 16));
};

export const picture = (label, width, height, className = "pixels") => make("canvas", { width, height, className, role: "img", ariaLabel: label });
export const titled = (title, ...children) => make("div", {}, make("h3", {}, title), ...children);
export const chooser = (id, label, options) =>
  make("label", {}, label, make("select", { id }, ...options.map(([value, words]) => make("option", { value }, words))));
export const largest = (outputs) => outputs.indexOf(Math.max(...outputs));

export function softmax(outputs) {
  const powers = outputs.map((each) => Math.exp(each - Math.max(...outputs)));
  return powers.map((each) => each / powers.reduce((sum, power) => sum + power));
}

/** A pixel for each level from -1 to 1, along the rows. */
export function paintLevels(canvas, levels) {
  const [below, zero, above] = ["accent", "line", "spike"].map(channels);
  const image = new ImageData(canvas.width, canvas.height);
  levels.forEach((level, at) => {
    const [end, share] = [level < 0 ? below : above, Math.min(1, Math.abs(level))];
    for (let channel = 0; channel < 3; channel++) image.data[4 * at + channel] = zero[channel] + share * (end[channel] - zero[channel]);
    image.data[4 * at + 3] = 255;
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
}
