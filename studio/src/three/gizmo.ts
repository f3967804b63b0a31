import { CylinderGeometry, Mesh, TorusGeometry, Vector3 } from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import type { Viewport } from "./viewport";

const SIZE = 0.62;
const HAIRLINE = 0.0075; // the radius of three.js's own rings and shafts
const THICKER = 0.009;
const COLOURS = ["#ff5d5d", "#52e077", "#5c93ff", "#ffe066"] as const; // X, Y, Z as the number fields have them; held

/** three.js's rings and arrows, bold enough to be seen on a body. */
export function makeGizmo({ camera, renderer }: Viewport): TransformControls {
  const controls = new TransformControls(camera, renderer.domElement);
  controls.setSize(SIZE);
  controls.setColors(...COLOURS);
  controls.getHelper().traverse((object) => {
    if (!(object instanceof Mesh) || !["X", "Y", "Z"].includes(object.name)) return;
    const { geometry } = object;
    const radius =
      geometry instanceof TorusGeometry
        ? geometry.parameters.tube
        : geometry instanceof CylinderGeometry && geometry.parameters.radiusTop;
    if (radius !== HAIRLINE) return;
    const { position, normal } = geometry.attributes;
    for (let i = 0; i < position.count; i++) {
      const out = new Vector3().fromBufferAttribute(normal, i).multiplyScalar(THICKER);
      position.setXYZ(i, position.getX(i) + out.x, position.getY(i) + out.y, position.getZ(i) + out.z);
    }
  });
  return controls;
}
