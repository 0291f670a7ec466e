// The arena in 3D. z is up.

import { byId, colour, make } from "./dom.js";
import { Fly } from "./fly.js";
import * as three from "./vendor/three.js";
import { View } from "./view.js";

const NEAR_MM = 21;

const points = (numbers) => new three.BufferGeometry().setAttribute("position", new three.BufferAttribute(new Float32Array(numbers), 3));

export class Arena {
  #fly = new Fly();
  #frame = null;

  constructor(world) {
    this.world = world;
    this.view = new View(byId("arena"), { azimuth: -0.5, elevation: 0.7, lowest: 0.08, redraw: () => this.draw() });
    const { scene, camera } = this.view;
    const { wall, lid, perch, perch_top: top } = world;
    camera.up.set(0, 0, 1);
    const sun = new three.DirectionalLight(0xffffff, 1.6);
    sun.position.set(20, -30, 60);
    const sky = new three.HemisphereLight(0xffffff, 0x777777, 1.8);
    sky.position.set(0, 0, 1);

    const lines = [];
    for (let at = -wall; at <= wall; at += 5) lines.push(at, -wall, 0, at, wall, 0, -wall, at, 0, wall, at, 0);
    for (const [x, y] of [[wall, wall], [wall, -wall], [-wall, -wall], [-wall, wall]]) {
      lines.push(x, y, 0, x, y, lid, x, y, lid, y, -x, lid);
    }
    this.floor = new three.Mesh(new three.PlaneGeometry(2 * wall, 2 * wall), new three.MeshBasicMaterial({ depthWrite: false }));
    this.floor.renderOrder = -1;
    this.grid = new three.LineSegments(points(lines), new three.LineBasicMaterial());
    this.trail = new three.Line(points(3 * world.trail_windows), new three.LineBasicMaterial());
    this.trail.frustumCulled = false;
    this.trail.position.z = 0.06;
    const shade = new three.MeshBasicMaterial({ color: 0, transparent: true, opacity: 0.2, depthWrite: false });
    this.shadow = new three.Mesh(new three.CircleGeometry(1, 20), shade);
    this.shadow.scale.set(1.5, 0.7, 1);
    scene.add(sun, sky, this.floor, this.grid, this.trail, this.shadow, this.#fly.group);

    const disc = ({ x, y, radius }, z, thickness, settings) => {
      const mesh = new three.Mesh(new three.CylinderGeometry(radius, radius, thickness, 48), new three.MeshLambertMaterial(settings));
      mesh.rotation.x = Math.PI / 2;
      mesh.position.set(x, y, z - thickness / 2);
      scene.add(mesh);
    };
    disc(world.sugar, 0.04, 0.04, { color: 0xf2c94c });
    disc(world.bitter, 0.04, 0.04, { color: 0x7e57c2 });
    disc(perch, top, 0.4, { color: 0x4f9d69, transparent: true, opacity: 0.8 });
    disc({ ...perch, radius: 0.25 }, top - 0.4, top - 0.4, { color: 0x3d7a52 });
    this.tags = [["sugar", 0], ["bitter", 0], ["perch", top]].map(([name, z]) => {
      const { x, y, radius } = world[name];
      return { place: [x + 0.75 * radius, y + 0.75 * radius, z], element: byId("arena").appendChild(make("span", { className: "tag" }, name)) };
    });
    this.flyTag = byId("arena").appendChild(make("span", { className: "tag" }, "fly"));
    byId("overview").addEventListener("change", () => this.draw());
  }

  paint() {
    this.floor.material.color.set(colour("floor"));
    this.grid.material.color.set(colour("grid"));
    this.trail.material.color.set(colour("accent"));
    this.draw();
  }

  /** With time to spare, it glides there from the frame before. */
  show(frame, glideMs) {
    const before = this.#frame;
    const goesOn = before && frame.number > before.number && frame.ms - before.ms === (frame.number - before.number) * this.world.window_ms;
    const { position } = this.trail.geometry.attributes;
    position.array.set(frame.trail.flat());
    position.needsUpdate = true;
    this.trail.geometry.setDrawRange(0, frame.trail.length - Boolean(glideMs));
    this.#frame = frame;

    const began = performance.now();
    const glide = () => {
      if (this.#frame !== frame) return;
      const share = goesOn && glideMs ? Math.min((performance.now() - began) / glideMs, 1) : 1;
      const [body, from] = [{ ...frame.body }, before?.body];
      if (share < 1) {
        for (const name of ["x", "y", "z"]) body[name] += (1 - share) * (from[name] - body[name]);
        body.heading += (1 - share) * (((from.heading - body.heading + 540) % 360) - 180);
        requestAnimationFrame(glide);
      }
      this.#fly.pose(body, frame.efforts, frame.ms - (1 - share) * this.world.window_ms);
      this.draw();
    };
    glide();
  }

  draw() {
    const { view, world } = this;
    const { position, rotation } = this.#fly.group;
    const isOverThePerch = Math.hypot(position.x - world.perch.x, position.y - world.perch.y) <= world.perch.radius;
    this.shadow.position.set(position.x, position.y, 0.05 + (isOverThePerch && position.z >= world.perch_top ? world.perch_top : 0));
    this.shadow.rotation.z = rotation.z;
    const isWhole = byId("overview").checked;
    const target = isWhole ? new three.Vector3(0, 0, 8) : position.clone().setZ(position.z + 0.7);
    view.camera.position.set(...view.offset(isWhole ? 5 * world.wall : NEAR_MM)).add(target);
    view.camera.lookAt(target);
    view.draw();
    for (const { place, element } of [...this.tags, { place: isWhole && [position.x, position.y, position.z + 7], element: this.flyTag }]) {
      const at = place && view.onScreen(new three.Vector3(...place));
      element.hidden = !at;
      if (at) element.style.transform = `translate(${at[0]}px, ${at[1]}px)`;
    }
  }
}
