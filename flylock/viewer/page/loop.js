// The page for the closed loop, live or recorded.

import { Arena } from "./arena.js";
import { byId, make, setText } from "./dom.js";
import { Live } from "./live.js";
import { Panels } from "./panels.js";
import { Tape } from "./tape.js";

const TRACED_STEPS = 1000;
const RATE_FRAMES = 10;
// Without a graphics card, drawing takes the cores that step the fly. The page then rests this many times as long as it draws.
const REST = 12;
const [CHEAP_MS, LONGEST_REST_MS] = [4, 600];

export function showLoop(scene, cns, card) {
  const [arena, panels] = [new Arena(scene.world), new Panels(scene.world)];
  const isLive = scene.mode === "live";
  const paces = scene.world.paces.filter((pace) => pace || isLive);
  byId("pace").append(...paces.map((pace) => make("option", { value: pace, selected: pace === 1 }, pace ? `${pace}× fly time` : "flat out")));
  document.body.classList.toggle("fly-only", !scene.world.has_pilot);
  let [traced, rows, drawingMs] = [{}, [], 0];

  const inHz = (spikes, windows) => `${((1000 * spikes) / windows / scene.world.window_ms).toFixed(0)} Hz over ${windows * scene.world.window_ms} ms`;

  function showTrace({ watched, number, ms }, absent) {
    const added = watched?.neuron === card.selected ? watched.trace : [];
    if (!added.length) return card.trace(absent);
    const isTheSame = traced.neuron === card.selected;
    if (!isTheSame || traced.number !== number) {
      const goesOn = isTheSame && traced.number === number - 1 && traced.ms < ms;
      rows = [...(goesOn ? rows : []), ...added].slice(-TRACED_STEPS);
    }
    traced = { neuron: card.selected, number, ms };
    const trace = (column) => ({ steps: rows.map((row) => row[0]), values: rows.map((row) => row[column]) });
    card.trace({ engine: trace(1), float64: trace(2) });
  }

  function show(frame, controls, frameMs) {
    const began = performance.now();
    panels.show(frame, controls);
    cns.show(frame.fired, card.selected);
    arena.show(frame, drawingMs < CHEAP_MS ? frameMs : 0);
    arena.view.finish();
    drawingMs += (Math.min(performance.now() - began, 4 * drawingMs + CHEAP_MS) - drawingMs) / 3;
    return drawingMs < CHEAP_MS ? 0 : Math.min(REST * drawingMs, LONGEST_REST_MS);
  }

  if (isLive) {
    const live = new Live(scene, (frame, controls, frameMs) => {
      card.select(controls.watched);
      if (card.selected !== null) {
        card.describe(frame.watched?.neuron === card.selected ? inHz(frame.watched.spikes, frame.watched.windows) : "");
        showTrace(frame, frame.reference.failure ? "float64 has stopped following." : "Its membrane is traced from the next window on.");
      }
      return show(frame, controls, frameMs);
    });
    return { paint: () => arena.paint(), chosen: (neuron) => live.watch(neuron) };
  }

  const seconds = (frames) => ((frames * scene.world.window_ms) / 1000).toFixed(2);
  const tape = new Tape(scene, async (frame, frameMs) => {
    const { index } = tape;
    show(frame, null, frameMs);
    setText(byId("clock"), `${seconds(index + 1)} of ${seconds(scene.frames)} s`);
    if (frame.watched && !traced.number && card.selected === null) card.select(frame.watched.neuron);
    if (card.selected === null) return;
    showTrace(frame, "The recording does not hold this neuron's membrane.");
    const recent = await Promise.all(Array.from({ length: Math.min(RATE_FRAMES, frame.ms / scene.world.window_ms) }, (_, back) => tape.frame(index - back)));
    const spikes = recent.reduce((sum, each) => sum + each.spikesOf(card.selected), 0);
    if (index === tape.index && card.selected !== null) card.describe(inHz(spikes, recent.length));
  });
  setText(byId("status"), "Replay");
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) tape.pause(0);
  else tape.play();
  return { paint: () => arena.paint(), chosen: () => tape.again() };
}
