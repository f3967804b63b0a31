// The body's parts: their names, and the colours that they have on both the human and the character.
import { catalogue } from "../api/client";
import type { Limb } from "../motion/limbs";

export const JOINTS = catalogue.joints;
/** The human's: those of the parts, and then the fingers'. */
export const ALL_JOINTS = [...JOINTS, ...catalogue.fingers];
export const HIPS = JOINTS.indexOf("Hips");
export const HIP_HEIGHT = 3 * JOINTS.indexOf("LeftUpLeg") + 1; // its place in an array of the human's joints

// Warm on the left and cool on the right, with light and dark taking turns along each limb.
const COLOURS: Record<string, string> = {
  Head: "#f9dc5c",
  Neck: "#b5835a",
  Spine2: "#a78bfa",
  Spine1: "#6547d1",
  Spine: "#dccdff",
  Hips: "#8d99ae",
  LeftShoulder: "#ffc9ae",
  LeftArm: "#ff8a3d",
  LeftForeArm: "#e02f37",
  LeftHand: "#ffa3cf",
  RightShoulder: "#bfe8ff",
  RightArm: "#3fa7ff",
  RightForeArm: "#2b55e0",
  RightHand: "#5eead4",
  LeftUpLeg: "#e454f5",
  LeftLeg: "#b01f5c",
  LeftFoot: "#ff8080",
  LeftToeBase: "#ffe9cf",
  RightUpLeg: "#22b85a",
  RightLeg: "#c2f25e",
  RightFoot: "#10968a",
  RightToeBase: "#d4fbe8",
};

export const DIGITS = ["Thumb", "Index", "Middle", "Ring", "Pinky"];
const DIGIT_HUES = [50, 130, 215, 290, 5];

/** A finger has a hue of its own, and grows lighter towards its tip. */
export function colourOf(part: number): string {
  const [, digit, bone] = ALL_JOINTS[part]?.match(/Hand(\D+)(\d)$/) ?? [];
  return digit
    ? `hsl(${DIGIT_HUES[DIGITS.indexOf(digit)]}, 80%, ${22 + 19 * Number(bone)}%)`
    : COLOURS[ALL_JOINTS[part]];
}

/** The hand that a finger's joint is on. */
export const handOf = (joint: number | null) => ALL_JOINTS[joint ?? -1]?.match(/^\w+Hand(?=\w)/)?.[0];
export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
export const nameOf = (joint: number) => capitalised(catalogue.plain_names[joint]);
export const sideOf = (joint: string) => joint.match(/^(Left|Right)/)?.[0].toLowerCase() ?? "middle";
export const twinOf = (joint: string) => joint.replace(/^(Left|Right)/, (side) => (side === "Left" ? "Right" : "Left"));

/** The limb that ends in this joint, if it is one that bends to reach. */
export function limbOf(joint: number): Limb | null {
  const hinge = catalogue.hinges[ALL_JOINTS[joint]];
  return hinge ? { hinge, keepsFacing: ALL_JOINTS[joint].endsWith("Foot") } : null;
}
