// Dragging the points about which the character's parts turn.
import { effect } from "@preact/signals";
import { Vector3 } from "three";
import { catalogue } from "../api/client";
import { JOINTS } from "../state/body";
import { moveJoint } from "../state/commands";
import { results } from "../state/project";
import { parts } from "../state/results";
import { bothSides, tool } from "../state/selecting";
import { showingBefore } from "../state/view";
import { Handles } from "./handles";
import type { Viewport } from "./viewport";

/** Show the joints for as long as their tool is chosen. Gives the function that ends that. */
export function attachJointTools(viewport: Viewport): () => void {
  return effect(() => {
    const joints = parts.value?.joints;
    if (tool.value !== "joints" || !joints) return;
    const fitted = (joint: number) => new Vector3().fromArray(joints, 3 * joint);
    const positions = JOINTS.map((_, joint) => fitted(joint));
    const handles = new Handles(viewport, {
      skeleton: () => ({ positions: positions.map((position) => position.clone()), parents: catalogue.parents }),
      pick: () => {},
      pull: (joint, to) => showingBefore.value || positions[joint].copy(to),
      drop: async (joint) => {
        const character = results.value.character;
        if (!character || showingBefore.value) return;
        if (await moveJoint(character, JOINTS[joint], positions[joint].toArray(), bothSides.value)) return;
        positions[joint] = fitted(joint);
        viewport.redraw();
      },
    });
    return () => handles.remove();
  });
}
