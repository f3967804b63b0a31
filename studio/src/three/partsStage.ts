// The human and the character at rest, coloured by the part that each vertex follows.
import { computed, effect, type ReadonlySignal } from "@preact/signals";
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DirectionalLight,
  DoubleSide,
  HemisphereLight,
  Mesh,
  MeshPhongMaterial,
  Points,
  PointsMaterial,
  Vector3,
} from "three";
import type { Parts, Shape } from "../api/payloads";
import { ALL_JOINTS, colourOf } from "../state/body";
import { humanBody, parts, shape } from "../state/results";
import { highlighted, selection } from "../state/selecting";
import { once } from "./graphics";
import { shapeGeometry } from "./meshes";
import { Viewport } from "./viewport";

const MOST_DOTS = 40_000; // vertices: on a finer mesh, dots would hide the colours
const FEW_DOTS = 1500; // vertices: on a coarser mesh they are drawn larger, to be found and clicked
const MOST_MARKS = 100; // selected vertices: more are seen without marks, which would hide their shading
const [DOT, DIMMED] = [new Color("#000000"), new Color("#70748a")];
const SELECTED = new Color("#4c4c52"); // dark, but with room for the light to show its form

type Source<T> = ReadonlySignal<T | null | undefined>;

function partsViewport(shown: Source<Shape>, labelled: Source<Parts>, selected?: ReadonlySignal<Uint8Array>): Viewport {
  const viewport = new Viewport();
  const surface = new MeshPhongMaterial({ vertexColors: true, side: DoubleSide, specular: "#3a3a3a", shininess: 14 });
  Object.assign(surface, { polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 2 });
  const mesh = new Mesh(new BufferGeometry(), surface);
  const dots = new Points(new BufferGeometry(), dotMaterial(0.3));
  const marks = new Points(new BufferGeometry(), dotMaterial(1));
  const lamp = new DirectionalLight("#ffffff", 1.5); // it rides on the camera, so no side is ever dark
  lamp.position.set(-0.4, 0.6, 0);
  lamp.target.position.set(0, 0, -1);
  viewport.scene.add(
    mesh,
    dots,
    marks,
    new HemisphereLight("#ffffff", "#b9b9cc", 1.7),
    viewport.camera.add(lamp, lamp.target),
  );

  const geometry = computed(() => shown.value && shapeGeometry(shown.value));
  effect(() => {
    const made = geometry.value;
    mesh.visible = dots.visible = marks.visible = Boolean(made);
    if (!made) return;
    const { position } = made.attributes;
    mesh.geometry = made.setAttribute("color", new BufferAttribute(new Float32Array(3 * position.count), 3));
    dots.geometry = new BufferGeometry().setAttribute("position", position);
    dots.visible = Boolean(selected) && position.count <= MOST_DOTS;
    [dots.material.size, marks.material.size] = position.count < FEW_DOTS ? [4, 8] : [1.6, 4];
    made.computeBoundingBox();
    const { x, y, z } = made.boundingBox?.getSize(new Vector3()) ?? new Vector3();
    viewport.frame(new Vector3(0, y / 2, 0), Math.max(x, z), y + 0.3 * z);
    return () => {
      for (const each of [mesh, dots]) each.geometry.dispose();
    };
  });
  effect(() => {
    viewport.redraw();
    const [made, labels, chosen, only] = [geometry.value, labelled.value?.labels, selected?.value, highlighted.value];
    if (!made || !shown.value) return;
    const palette = ALL_JOINTS.map((_, part) => (only === null || only === part ? new Color(colourOf(part)) : DIMMED));
    const [{ color }, marked, { points }] = [made.attributes, [] as number[], shown.value];
    for (let point = 0; point < color.count; point++) {
      (chosen?.[point] ? SELECTED : labels ? palette[labels[point]] : DIMMED).toArray(color.array, 3 * point);
      if (chosen?.[point]) marked.push(points[3 * point], points[3 * point + 1], points[3 * point + 2]);
    }
    color.needsUpdate = true;
    marks.visible = color.count < FEW_DOTS || marked.length <= 3 * MOST_MARKS;
    marks.geometry.dispose();
    marks.geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(new Float32Array(marked), 3));
  });
  return viewport;
}

function dotMaterial(opacity: number): PointsMaterial {
  return new PointsMaterial({ color: DOT, sizeAttenuation: false, transparent: opacity < 1, opacity });
}

export const partsStage = once(() => {
  const character = partsViewport(shape, parts, selection);
  const human = partsViewport(
    computed(() => humanBody.value?.shape),
    computed(() => humanBody.value?.parts),
  );
  // The human turns as the character does, so that left and right mean the same in both.
  human.orbit.enableRotate = human.orbit.enablePan = false;
  const turnHuman = () => human.move({ turn: character.orbit.getAzimuthalAngle() - human.orbit.getAzimuthalAngle() });
  character.orbit.addEventListener("change", () => {
    if (Math.abs(character.orbit.getAzimuthalAngle() - human.orbit.getAzimuthalAngle()) > 1e-6) turnHuman();
  });
  return { human, character };
});
