// A three.js canvas that is drawn only on demand, and turned by pointer or keyboard.

import { make } from "./dom.js";
import { PerspectiveCamera, Scene, WebGLRenderer } from "./vendor/three.js";

const KEYS = { ArrowLeft: [-30, 0], ArrowRight: [30, 0], ArrowUp: [0, -30], ArrowDown: [0, 30] };
const ZOOMS = { "+": 0.85, "=": 0.85, "-": 1 / 0.85 };
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class View {
  scene = new Scene();
  camera = new PerspectiveCamera(35, 1, 0.05, 1000);
  zoom = 1;
  width = 0;
  height = 0;

  constructor(element, { azimuth, elevation, lowest, redraw, clicked }) {
    Object.assign(this, { element, azimuth, elevation, lowest, redraw });
    const canvas = make("canvas");
    const context = canvas.getContext("webgl2", { antialias: true, alpha: true });
    this.renderer = context && new WebGLRenderer({ canvas, context });
    element.append(context ? canvas : make("p", { className: "tag" }, "This browser has no WebGL 2 to draw with."));
    new ResizeObserver(() => this.#fit()).observe(element);

    let dragged = 0;
    element.addEventListener("pointerdown", (event) => {
      dragged = 0;
      element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => {
      if (!element.hasPointerCapture(event.pointerId)) return;
      dragged += Math.hypot(event.movementX, event.movementY);
      this.#turn(event.movementX, event.movementY, 1);
    });
    element.addEventListener("click", (event) => dragged < 5 && clicked?.(event.offsetX, event.offsetY));
    element.addEventListener("wheel", (event) => this.#turn(0, 0, Math.exp(event.deltaY / 600), event), { passive: false });
    element.addEventListener("keydown", (event) => {
      const isOurs = (event.key in KEYS || event.key in ZOOMS) && !event.ctrlKey && !event.metaKey && !event.altKey;
      if (isOurs) this.#turn(...(KEYS[event.key] ?? [0, 0]), ZOOMS[event.key] ?? 1, event);
    });
  }

  #turn(across, down, zoom, event) {
    event?.preventDefault();
    this.azimuth -= across / 200;
    this.elevation = clamp(this.elevation + down / 200, this.lowest, 1.5);
    this.zoom = clamp(this.zoom * zoom, 0.15, 3);
    this.redraw();
  }

  #fit() {
    ({ clientWidth: this.width, clientHeight: this.height } = this.element);
    if (!this.width) return;
    this.renderer?.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer?.setSize(this.width, this.height, false);
    this.camera.aspect = this.width / this.height;
    this.camera.updateProjectionMatrix();
    this.redraw();
  }

  /** From the camera's target to the camera: around the vertical, and up it. */
  offset(distance) {
    const away = (distance * this.zoom) / Math.min(this.camera.aspect, 1);
    const level = away * Math.cos(this.elevation);
    return [level * Math.cos(this.azimuth), level * Math.sin(this.azimuth), away * Math.sin(this.elevation)];
  }

  /** In CSS pixels, or null if it is behind the camera. */
  onScreen(point) {
    const { x, y, z } = point.project(this.camera);
    return Math.abs(z) > 1 ? null : [((1 + x) * this.width) / 2, ((1 - y) * this.height) / 2];
  }

  draw() {
    this.camera.updateMatrixWorld();
    if (this.width) this.renderer?.render(this.scene, this.camera);
  }

  /** Returns once the picture is really there. */
  finish() {
    const gl = this.renderer?.getContext();
    gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }
}
