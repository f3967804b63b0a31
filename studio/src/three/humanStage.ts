// The captured motion, on the human mesh.
import { computed, effect, signal } from "@preact/signals";
import { MeshPhongMaterial, Vector3 } from "three";
import { catalogue } from "../api/client";
import type { Clip } from "../api/payloads";
import { distance, type Pose } from "../motion/poses";
import { HIP_HEIGHT } from "../state/body";
import { humanFrame } from "../state/clock";
import { poseNow } from "../state/poses";
import { results } from "../state/project";
import { humanBody, motion } from "../state/results";
import { view } from "../state/view";
import { Figure, travel } from "./figure";
import { once } from "./graphics";
import { shapeGeometry } from "./meshes";
import { Room } from "./room";
import { Viewport } from "./viewport";

const UNSEEN = 0.002; // radians or metres: a pose that differs by less is not drawn again
const RAISED_HAND = 1.24; // heights

function highestJump({ translations, rest, parents }: Clip): number {
  let highest = 0;
  for (let at = 1; at < translations.length; at += 3 * parents.length) {
    highest = Math.max(highest, translations[at] - rest[1]);
  }
  return highest;
}

export const humanStage = once(() => {
  const [viewport, room] = [new Viewport(), new Room()];
  const material = new MeshPhongMaterial({ color: "#a9b0cf", specular: "#22222c", shininess: 24 });
  const figure = signal<Figure | null>(null);
  viewport.scene.add(room);

  // The mesh is made as tall as gives it this person's legs.
  const height = computed(() => {
    const [rest, joints] = [motion.value?.clip.rest, humanBody.value?.parts.joints];
    return rest && joints ? rest[HIP_HEIGHT] / joints[HIP_HEIGHT] : 0;
  });
  const geometry = computed(() => {
    const size = height.value;
    return humanBody.value && size ? shapeGeometry(humanBody.value.shape).scale(size, size, size) : null;
  });

  // In the pose editor the camera keeps to the motion as it found it, or dragging the hips would drag the camera too.
  const followed = signal(motion.peek());
  const recentre = () => {
    followed.value = motion.peek();
  };
  const occasion = computed(() => (view.value === "pose" && motion.value ? results.value.captured : motion.value));
  occasion.subscribe(recentre);
  const yaw = computed(() => followed.value?.yaw ?? 0);
  effect(() => {
    viewport.face(yaw.value);
    room.light(1, yaw.value);
  });

  // Once for a capture, so that an edit never moves the camera.
  effect(() => {
    const [tall, clip] = [height.value, motion.peek()?.clip];
    const top = RAISED_HAND * tall + (clip ? Math.min(highestJump(clip), tall / 2) : 0);
    viewport.frame(new Vector3(0, 0.49 * top, 0), 0.95 * tall, 0.94 * top || 1);
  });
  effect(() => {
    const body = humanBody.value;
    if (!body || !geometry.value) return;
    const pieces = [{ geometry: geometry.value, material }];
    const made = new Figure(catalogue.parents, pieces, body.skinning, () => (i) => i, height.value);
    return made.show(viewport.scene, figure);
  });
  let drawn: { figure: Figure; pose: Pose } | undefined;
  effect(() => {
    const [shown, pose] = [figure.value, poseNow.value];
    if (!shown || !pose) return;
    shown.assume(pose);
    if (drawn?.figure === shown && distance(drawn.pose, pose) < UNSEEN) return;
    drawn = { figure: shown, pose };
    viewport.redraw();
  });
  effect(() => {
    if (!figure.value || !followed.value) return;
    const [x, z] = travel(followed.value.clip, humanFrame.value);
    room.place(x, z, height.value);
    viewport.follow(x, z);
  });
  return { viewport, figure, recentre };
});
