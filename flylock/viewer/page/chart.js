// One or two traces over steps. The first is solid and the second dashed, so that equal ones both show.

import { make } from "./dom.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [56, 8, 8, 18];
const KINDS = ["first", "second"];
const short = (value, digits) => String(Number(value.toPrecision(digits)));

function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

/** `traces` maps a name to {steps, values}. The caption gives each one's value at the cursor, or else its last. */
export function drawChart(figure, traces, { title, height, cursor, failed, span }) {
  const all = Object.values(traces);
  const steps = span ?? all.flatMap((trace) => trace.steps);
  const values = all.flatMap((trace) => trace.values).filter(Number.isFinite);
  const [first, last, width] = [Math.min(...steps), Math.max(...steps), figure.clientWidth || 300];
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const margin = high - low < 1e-3 ? 1 : 0;
  const x = (step) => LEFT + ((step - first) / (last - first || 1)) * (width - LEFT - RIGHT);
  const y = (value) => TOP + ((high + margin - value) / (high - low + 2 * margin)) * (height - TOP - BOTTOM);

  const svg = shape("svg", { viewBox: `0 0 ${width} ${height}`, height, role: "img", "aria-label": title });
  for (const value of [low - margin, high + margin]) {
    svg.append(shape("line", { x1: LEFT, x2: width - RIGHT, y1: y(value), y2: y(value) }));
    svg.append(shape("text", { x: LEFT - 4, y: y(value) + 4, "text-anchor": "end" }, short(Math.abs(value) < 1e-3 ? 0 : value, 3)));
  }
  for (const [step, anchor, text] of [[first, "start"], [(first + last) / 2, "middle", title], [last, "end"]]) {
    svg.append(shape("text", { x: x(step), y: height - 3, "text-anchor": anchor }, text ?? `${(step / 10).toFixed(1)} ms`));
  }
  for (const [kind, step] of Object.entries({ failed, cursor })) {
    if (step !== undefined) svg.append(shape("line", { class: kind, x1: x(step), x2: x(step), y1: 0, y2: height - BOTTOM }));
  }
  const captions = Object.entries(traces).map(([name, trace], index) => {
    const isShown = (value, at) => Number.isFinite(value) && trace.steps[at] >= first;
    const corners = trace.values.flatMap((value, at) => (isShown(value, at) ? `${x(trace.steps[at]).toFixed(1)} ${y(value).toFixed(1)}` : []));
    if (corners.length) svg.append(shape("path", { class: KINDS[index], d: `M${corners.join("L")}` }));
    const value = cursor === undefined ? trace.values.at(-1) : trace.values[trace.steps.indexOf(cursor)];
    return make("span", { className: KINDS[index] }, `${name}: ${Number.isFinite(value) ? short(value, 7) : (value ?? "not saved here")}`);
  });
  figure.replaceChildren(svg, make("figcaption", {}, ...captions));
}
