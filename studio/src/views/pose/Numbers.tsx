import { useRef } from "preact/hooks";
import { Vector3 } from "three";
import type { Triple } from "../../api/client";
import { degreesOf, turnOf } from "../../motion/angles";
import { rotationOf, translationOf, withBone } from "../../motion/poses";
import { rounded } from "../../numbers";
import { beginGesture } from "../../state/gesture";
import { poseNow, releaseDraft } from "../../state/poses";
import { place } from "../../state/posing";
import { motion } from "../../state/results";
import { NumberInput } from "../../ui/NumberInput";

const AXES = ["X", "Y", "Z"];
const CENTIMETRES = 100;
const FULL_TURN = 360; // degrees
const SAME_TURN = 0.001; // radians

interface FieldsProps {
  label: string;
  unit: string;
  value: Triple;
  limit?: number;
  onChange(to: Triple): unknown;
}

function Fields({ label, unit, value, limit, onChange }: FieldsProps) {
  return (
    <fieldset class="triple">
      <span>
        {label} <small>{unit}</small>
      </span>
      {AXES.map((name, axis) => (
        <NumberInput
          key={name}
          tag={name}
          label={`${label} ${name}`}
          value={rounded(value, 1)[axis]}
          step={1}
          range={limit ? [-limit, limit] : undefined}
          onEnter={(to) => onChange(value.with(axis, to) as Triple)}
        />
      ))}
    </fieldset>
  );
}

/** A joint's six degrees of freedom at this frame. Its position is measured from where the skeleton has it. */
export function Numbers({ joint }: { joint: number }) {
  const typed = useRef<Triple>([0, 0, 0]);
  if (!motion.value || !poseNow.value) return null;
  const [{ rest, parents }, pose] = [motion.value.clip, poseNow.value];
  const usual = AXES.map((_, axis) => rest[3 * joint + axis] - (rest[3 * parents[joint] + axis] ?? 0));
  const turn = rotationOf(pose, joint);
  const shift = usual.map((metres, axis) => CENTIMETRES * (pose.translations[3 * joint + axis] - metres)) as Triple;

  const enter = (to: Parameters<typeof place>[1]) => {
    if ("rotation" in to) typed.current = to.rotation;
    const rotation = "rotation" in to ? turnOf(to.rotation) : turn;
    const translation = "translation" in to ? new Vector3(...to.translation) : translationOf(pose, joint);
    beginGesture()?.show(joint, withBone(pose, joint, rotation, translation));
    place(joint, to);
    releaseDraft();
  };
  // Several sets of angles make one rotation, and the one that was typed must not turn into another.
  const angles = turnOf(typed.current).angleTo(turn) < SAME_TURN ? typed.current : degreesOf(turn);
  return (
    <>
      <Fields label="Rotation" unit="°" value={angles} limit={FULL_TURN} onChange={(rotation) => enter({ rotation })} />
      <Fields
        label="Position"
        unit="cm"
        value={shift}
        onChange={(to) => enter({ translation: to.map((x, axis) => usual[axis] + x / CENTIMETRES) as Triple })}
      />
    </>
  );
}
