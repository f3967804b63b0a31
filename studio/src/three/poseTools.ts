// Posing the human by hand: a gizmo on the chosen joint, and joints that can be pulled.
import { effect } from "@preact/signals";
import { Quaternion, Vector3 } from "three";
import { catalogue } from "../api/client";
import { HIPS, JOINTS } from "../state/body";
import { frame, playing } from "../state/clock";
import { degreesOf, gizmo, joint, reachTo, scope, shiftJoint, turnJoint } from "../state/posing";
import { showingBefore } from "../state/view";
import type { Figure } from "./figure";
import { makeGizmo } from "./gizmo";
import { Handles } from "./handles";
import { humanStage } from "./humanStage";
import { aim, placeOf, reach } from "./limbs";

const STILL = 1e-4; // metres or radians: less than this is a click, not an edit

const reaches = (index: number) => JOINTS[index] in catalogue.hinges && scope.value === "moment";

/** The joint that turns when this one is pulled. None turns for a joint that shares its parent. */
function lever({ clip: { parents } }: Figure, index: number): number | null {
  if (JOINTS[index] in catalogue.hinges) return parents[parents[index]];
  return parents.filter((parent) => parent === parents[index]).length === 1 ? parents[index] : null;
}

function pull(figure: Figure, index: number, target: Vector3): void {
  const [bone, turned] = [figure.bones[index], lever(figure, index)];
  figure.pose(frame.value);
  if (index === HIPS) bone.position.copy(target);
  else if (reaches(index)) reach(bone, target, catalogue.hinges[JOINTS[index]], JOINTS[index].endsWith("Foot"));
  else if (turned !== null) aim(figure.bones[turned], bone, target);
}

/** Save how a bone differs from the clip. */
function save({ clip, bones }: Figure, index: number): Promise<boolean> | false {
  const row = frame.value * bones.length + index;
  const turn = new Quaternion().fromArray(clip.rotations, 4 * row).normalize();
  const shift = bones[index].position.clone().sub(new Vector3().fromArray(clip.translations, 3 * row));
  const now = bones[index].quaternion.clone().normalize();
  if (shift.length() > STILL) return shiftJoint(index, shift.toArray());
  return turn.angleTo(now) > STILL && turnJoint(index, turn, degreesOf(now));
}

function drop(figure: Figure, index: number): Promise<boolean> | false {
  if (reaches(index)) return reachTo(index, figure.bones[HIPS].worldToLocal(placeOf(figure.bones[index])));
  return save(figure, index === HIPS ? index : (lever(figure, index) ?? index));
}

/** Put the tools on the human. Gives the function that takes them off. */
export function attachPoseTools(): () => void {
  const { viewport, figure } = humanStage();
  const finish = async (commit: (figure: Figure) => Promise<boolean> | false) => {
    if (!figure.value || (await commit(figure.value))) return;
    figure.value?.pose(frame.value);
    viewport.redraw();
  };

  const handles = new Handles(viewport, {
    skeleton: () =>
      figure.value && !showingBefore.value
        ? { positions: figure.value.bones.map(placeOf), parents: figure.value.clip.parents }
        : null,
    pick: (index) => {
      playing.value = false;
      joint.value = index;
    },
    pull: (index, target) => figure.value && pull(figure.value, index, target),
    drop: (index) => finish((posed) => drop(posed, index)),
  });

  const controls = makeGizmo(viewport);
  controls.addEventListener("change", () => viewport.redraw());
  controls.addEventListener("mouseDown", () => {
    viewport.orbit.enabled = playing.value = false;
  });
  controls.addEventListener("mouseUp", () => {
    viewport.orbit.enabled = true;
    finish((posed) => joint.value !== null && save(posed, joint.value));
  });
  viewport.scene.add(controls.getHelper());

  const stop = effect(() => {
    const bone = showingBefore.value ? undefined : figure.value?.bones[joint.value ?? -1];
    bone ? controls.attach(bone) : controls.detach();
    controls.setMode(gizmo.value);
    controls.setSpace(gizmo.value === "rotate" ? "local" : "world");
    for (const [index, button] of handles.buttons.entries()) {
      button.classList.toggle("chosen", index === joint.value);
      button.classList.toggle("large", JOINTS[index] in catalogue.hinges);
    }
    viewport.redraw();
  });
  return () => {
    stop();
    handles.remove();
    controls.getHelper().removeFromParent();
    controls.dispose();
    viewport.renderer.domElement.style.touchAction = "none"; // which the orbit controls still need
    viewport.redraw();
  };
}
