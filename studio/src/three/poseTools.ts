// Posing the human by hand: a gizmo on the chosen joint, and joints that can be pulled.
import { effect } from "@preact/signals";
import type { Vector3 } from "three";
import { degreesOf } from "../motion/angles";
import { aim, placeOf, reach } from "../motion/limbs";
import { type Pose, rotationOf, translationOf } from "../motion/poses";
import { ALL_JOINTS, HIPS, handOf, limbOf } from "../state/body";
import { playing } from "../state/clock";
import { beginGesture } from "../state/gesture";
import { releaseDraft } from "../state/poses";
import { gizmo, joint, lever, place, reachTo, STILL, scope } from "../state/posing";
import { showingBefore } from "../state/view";
import type { Figure } from "./figure";
import { makeGizmo } from "./gizmo";
import { Handles } from "./handles";
import { humanStage } from "./humanStage";

/** Fingers have dots only while one of their hand's is chosen, since they would cover the wrist's. */
const isShown = (index: number) => !handOf(index) || handOf(index) === handOf(joint.value);

/** The limb that bends when this joint is pulled. */
const reached = (index: number) => (scope.value === "moment" ? limbOf(index) : null);

/** The joint whose edit a pull on this one is. */
const edited = (index: number) => (index === HIPS || reached(index) ? index : (lever(index) ?? index));

function pull({ bones }: Figure, index: number, target: Vector3): void {
  const limb = reached(index);
  if (index === HIPS) bones[index].position.copy(target);
  else if (limb) reach(bones[index], target, limb);
  else if (edited(index) !== index) aim(bones[edited(index)], bones[index], target);
}

/** Save where a bone is, if that is not where the gesture found it. */
function save({ bones }: Figure, index: number, from: Pose): void {
  const [position, turn] = [bones[index].position, bones[index].quaternion.clone().normalize()];
  if (position.distanceTo(translationOf(from, index)) > STILL) place(index, { translation: position.toArray() });
  else if (turn.angleTo(rotationOf(from, index)) > STILL) place(index, { rotation: degreesOf(turn) });
}

function drop(figure: Figure, index: number, from: Pose): void {
  if (reached(index)) reachTo(index, figure.bones[HIPS].worldToLocal(placeOf(figure.bones[index])));
  else save(figure, edited(index), from);
}

/** Put the tools on the human. Gives the function that takes them off. */
export function attachPoseTools(): () => void {
  const { viewport, figure } = humanStage();
  let gesture: ReturnType<typeof beginGesture> = null;
  const begin = () => {
    playing.value = false;
    gesture = beginGesture();
  };
  const finish = (commit: (figure: Figure, from: Pose) => unknown) => {
    if (figure.value && gesture) commit(figure.value, gesture.from);
    releaseDraft();
  };

  const handles = new Handles(viewport, ALL_JOINTS, {
    skeleton: () =>
      figure.value && !showingBefore.value
        ? {
            positions: figure.value.bones.map(placeOf),
            parents: figure.value.parents.map((parent, index) => (isShown(index) ? parent : -1)),
          }
        : null,
    pick: (index) => {
      begin();
      joint.value = index;
    },
    pull: (index, target) => {
      if (!figure.value || !gesture) return;
      pull(figure.value.assume(gesture.from), index, target);
      gesture.show(edited(index), figure.value.snapshot(), Boolean(reached(index)));
    },
    drop: (index) => finish((figure, from) => drop(figure, index, from)),
  });

  const controls = makeGizmo(viewport);
  controls.addEventListener("change", () => viewport.redraw());
  controls.addEventListener("mouseDown", () => {
    viewport.orbit.enabled = false;
    begin();
  });
  controls.addEventListener("objectChange", () => {
    if (figure.value && joint.value !== null) gesture?.show(joint.value, figure.value.snapshot());
  });
  controls.addEventListener("mouseUp", () => {
    viewport.orbit.enabled = true;
    finish((figure, from) => joint.value !== null && save(figure, joint.value, from));
  });
  viewport.scene.add(controls.getHelper());

  const stop = effect(() => {
    const bone = showingBefore.value ? undefined : figure.value?.bones[joint.value ?? -1];
    bone ? controls.attach(bone) : controls.detach();
    controls.setMode(gizmo.value);
    controls.setSpace(gizmo.value === "rotate" ? "local" : "world");
    for (const [index, button] of handles.buttons.entries()) {
      button.hidden = !isShown(index);
      button.classList.toggle("small", Boolean(handOf(index)));
      button.classList.toggle("chosen", index === joint.value);
      button.classList.toggle("large", Boolean(limbOf(index)));
    }
    viewport.redraw();
  });
  return () => {
    stop();
    releaseDraft();
    handles.remove();
    controls.getHelper().removeFromParent();
    controls.dispose();
    viewport.renderer.domElement.style.touchAction = "none"; // which the orbit controls still need
    viewport.redraw();
  };
}
