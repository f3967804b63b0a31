// The textured character: at rest while it is being chosen, and then in motion.
import { computed, effect, signal } from "@preact/signals";
import { Box3, Group, MathUtils, Vector3 } from "three";
import { distance, mixed } from "../motion/poses";
import { characterFrame } from "../state/clock";
import { characterPoses } from "../state/poses";
import { animation, model } from "../state/results";
import { view } from "../state/view";
import { eased } from "./easing";
import { Figure, modelVertices, travel } from "./figure";
import { once } from "./graphics";
import { release } from "./meshes";
import { Room } from "./room";
import { Viewport } from "./viewport";

const NO_JUMP = 0.02; // radians or metres: a smaller change needs no easing

export const brightness = signal(1);
export const lightAngle = signal(0); // degrees

export const characterStage = once(() => {
  const [viewport, room] = [new Viewport(), new Room()];
  const figure = signal<Figure | null>(null);
  const moving = computed(() => (view.value === "upload" ? null : animation.value));
  const size = computed(() => {
    const box = new Box3();
    for (const mesh of model.value ?? []) box.expandByObject(mesh);
    return model.value ? box.getSize(new Vector3()) : new Vector3(1, 1, 1);
  });
  const yaw = computed(() => moving.value?.yaw ?? 0);
  const [skinning, parted] = [computed(() => moving.value?.skinning), computed(() => moving.value?.meshes)];
  // A gesture shows at once. What the server makes of it, and then polish, are eased in.
  const shown = eased(
    computed(() => moving.value && characterPoses.value && { ...moving.value, ...characterPoses.value }),
    (before, now) => {
      if (!before || !now || now.isDraft || before.skinning !== now.skinning) return false;
      const at = characterFrame.peek();
      return distance(before.poses(at), now.poses(at)) > NO_JUMP;
    },
  );
  viewport.scene.add(room);

  effect(() => {
    const [meshes, { x, y, z }] = [model.value ?? [], size.value];
    viewport.frame(new Vector3(0, 0.58 * y, 0), Math.max(x, z, 0.8 * y), 1.2 * y + 0.2 * z);
    return () => release(meshes);
  });
  effect(() => {
    viewport.redraw();
    if (!model.value) return;
    const parents = moving.peek()?.clip.parents;
    if (!skinning.value || !parents) {
      const still = new Group().add(...model.value.map((mesh) => Object.assign(mesh.clone(), { castShadow: true })));
      viewport.scene.add(still);
      return () => void still.removeFromParent();
    }
    return new Figure(parents, parted.value ?? model.value, skinning.value, modelVertices).show(viewport.scene, figure);
  });
  effect(() => {
    const [{ before, now, share }, at] = [shown.value, characterFrame.value];
    let [x, z] = [0, 0];
    if (now && figure.value?.bones.length === now.clip.parents.length) {
      figure.value.assume(before ? mixed(before.poses(at), now.poses(at), share) : now.poses(at));
      const [from, to] = [travel((before ?? now).clip, at), travel(now.clip, at)];
      [x, z] = to.map((end, axis) => MathUtils.lerp(from[axis], end, share));
      if (!now.isDraft && viewport.element.dataset.animation !== now.key) viewport.element.dataset.animation = now.key;
    }
    room.place(x, z, Math.max(size.value.y, 0.6 * size.value.x, 0.6 * size.value.z));
    viewport.follow(x, z);
  });
  effect(() => {
    room.light(brightness.value, yaw.value + lightAngle.value);
    viewport.redraw();
  });
  effect(() => viewport.face(yaw.value));
  return { viewport };
});
