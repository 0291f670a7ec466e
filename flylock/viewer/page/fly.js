// The fly's shape, from spheres and rods. It faces x, stands on z = 0, and is measured in mm.

import { CylinderGeometry, Group, Mesh, MeshLambertMaterial, SphereGeometry, Vector3 } from "./vendor/three.js";

const BALL = new SphereGeometry(1, 18, 12);
const ROD = new CylinderGeometry(1, 0.7, 1, 6);
const UP = new Vector3(0, 1, 0);
const STRIDE_MM = 1.6;
const paint = (color, more) => new MeshLambertMaterial({ color, ...more });
const [TAN, DARK, RED, DUST] = [0xc8934a, 0x4a2f16, 0xc4261d, 0xf5f0e0].map((each) => paint(each));
const LEG = paint(0x9a6b32);
const GLASS = paint(0xa9cbe8, { transparent: true, opacity: 0.55, depthWrite: false });

function ball(parent, material, position, radii) {
  const mesh = new Mesh(BALL, material);
  mesh.position.set(...position);
  mesh.scale.set(...radii);
  parent.add(mesh);
  return mesh;
}

function rod(parent, material, radius) {
  const mesh = new Mesh(ROD, material);
  parent.add(mesh);
  return (from, to) => {
    const along = new Vector3(...from).sub(new Vector3(...to));
    mesh.position.set(...to).addScaledVector(along, 0.5);
    mesh.scale.set(radius, along.length(), radius);
    mesh.quaternion.setFromUnitVectors(UP, along.normalize());
  };
}

export class Fly {
  group = new Group();
  #stride = 0;
  #last = null;

  constructor() {
    const { group } = this;
    ball(group, TAN, [0.2, 0, 0.85], [0.58, 0.46, 0.44]);
    ball(group, TAN, [-0.75, 0, 0.72], [0.8, 0.45, 0.4]);
    for (const [x, girth] of [[-0.6, 1], [-0.92, 1], [-1.22, 0.84]]) {
      ball(group, DARK, [x, 0, 0.72], [0.2, 0.46 * girth, 0.41 * girth]);
    }
    ball(group, DARK, [-1.44, 0, 0.72], [0.14, 0.22, 0.2]);
    ball(group, TAN, [0.93, 0, 0.92], [0.27, 0.34, 0.3]);
    this.proboscis = rod(group, LEG, 0.07);
    this.dust = new Group();
    group.add(this.dust);
    this.sides = [1, -1].map((side) => {
      ball(group, RED, [0.97, 0.25 * side, 0.97], [0.19, 0.17, 0.23]);
      rod(group, DARK, 0.025)([1.15, 0.08 * side, 1], [1.45, 0.22 * side, 1.2]);
      for (const x of [1.25, 1.38, 1.5]) ball(this.dust, DUST, [x, (x - 1.2) * side, 0.4 + x / 1.8], [0.07, 0.07, 0.07]);
      const wing = new Group();
      wing.position.set(0.2, 0.22 * side, 1.22);
      ball(wing, GLASS, [-1.05, 0, 0], [1.1, 0.38, 0.015]);
      group.add(wing);
      return { side, wing, legs: [0, 1, 2].map(() => [rod(group, LEG, 0.06), rod(group, LEG, 0.04)]) };
    });
  }

  /** The gait follows the ground covered, in tripods. Wings and grooming are drawn far slower than they are. */
  pose(body, efforts, ms) {
    const [isAloft, last] = [body.place === "air", this.#last ?? body];
    const isGrooming = !isAloft && efforts.groom >= 0.5;
    const turned = Math.abs(((body.heading - last.heading + 540) % 360) - 180) / 50;
    const covered = Math.hypot(body.x - last.x, body.y - last.y) + turned;
    this.#stride += (body.speed < 0 ? -1 : 1) * (covered / STRIDE_MM) * 2 * Math.PI;
    this.#last = body;
    this.group.position.set(body.x, body.y, body.z);
    this.group.rotation.set(0, isAloft ? -0.3 : 0, (body.heading * Math.PI) / 180, "ZYX");
    this.dust.visible = body.dust_ms > 0;
    this.proboscis([1, 0, 0.72], efforts.sucking ? [1.25, 0, 0.05] : [1.05, 0, 0.55]);
    for (const { side, wing, legs } of this.sides) {
      const spread = Math.min(2 * efforts.wings, 1);
      wing.rotation.set(side * spread * 0.8 * Math.sin(ms / 8), 0, -side * (0.14 + 1.3 * spread), "XZY");
      legs.forEach(([upper, lower], pair) => {
        const phase = this.#stride + Math.PI * (pair + (side > 0));
        const hip = [0.5 - 0.3 * pair, 0.28 * side, 0.58];
        let foot = [1.15 - 1.15 * pair - 0.3 * Math.cos(phase), side * (pair === 1 ? 1.3 : 0.9), 0.16 * Math.max(Math.sin(phase), 0)];
        if (isAloft) foot = [0.6 - 0.8 * pair, 0.4 * side, 0.05];
        if (isGrooming && !pair) foot = [1.4, side * (0.16 + 0.1 * Math.cos(ms / 20)), 0.95 + 0.25 * Math.sin(ms / 20 + side)];
        const knee = [(hip[0] + foot[0]) / 2, (hip[1] + foot[1]) / 2 + 0.22 * side, isAloft ? 0.45 : 0.78];
        upper(hip, knee);
        lower(knee, foot);
      });
    }
  }
}
