import { useRef, useState } from "preact/hooks";
import { Quaternion } from "three";
import type { Triple } from "../../api/client";
import { frame } from "../../state/clock";
import { degreesOf, rounded, shiftJoint, turnJoint, turnOf } from "../../state/posing";
import { motion } from "../../state/results";
import { NumberInput } from "../../ui/NumberInput";

const AXES = ["X", "Y", "Z"];
const CENTIMETRES = 100;

interface FieldsProps {
  label: string;
  unit: string;
  value: Triple;
  onChange(to: Triple, from: Triple): unknown;
}

/** While one of the three has the focus, they show what was typed: the server's answer comes a moment later. */
function Fields({ label, unit, value, onChange }: FieldsProps) {
  const [typed, type] = useState<Triple | null>(null);
  const group = useRef<HTMLFieldSetElement>(null);
  const shown = typed ?? value;
  const enter = (axis: number, number: number) => {
    const to = shown.with(axis, number) as Triple;
    type(to);
    if (to[axis] !== shown[axis]) onChange(to, shown);
  };
  return (
    <fieldset
      class="triple"
      ref={group}
      onFocusIn={() => type(shown)}
      onFocusOut={({ relatedTarget }) => group.current?.contains(relatedTarget as Node) || type(null)}
    >
      <span>
        {label} <small>{unit}</small>
      </span>
      {AXES.map((name, axis) => (
        <NumberInput
          key={name}
          tag={name}
          label={`${label} ${name}`}
          value={shown[axis]}
          step={1}
          onEnter={(to) => enter(axis, to)}
        />
      ))}
    </fieldset>
  );
}

/** A joint's six degrees of freedom at this frame. Its position is measured from where the skeleton has it. */
export function Numbers({ joint }: { joint: number }) {
  if (!motion.value) return null;
  const { rotations, translations, rest, parents } = motion.value.clip;
  const row = frame.value * parents.length + joint;
  const usual = (axis: number) => rest[3 * joint + axis] - (rest[3 * parents[joint] + axis] ?? 0);
  const shift = AXES.map((_, axis) => CENTIMETRES * (translations[3 * row + axis] - usual(axis)));
  return (
    <>
      <Fields
        label="Rotation"
        unit="°"
        value={rounded(degreesOf(new Quaternion().fromArray(rotations, 4 * row).normalize()), 1)}
        onChange={(to, from) => turnJoint(joint, turnOf(from), to)}
      />
      <Fields
        label="Position"
        unit="cm"
        value={rounded(shift, 1)}
        onChange={(to, from) =>
          shiftJoint(
            joint,
            to.map((x, axis) => (x - from[axis]) / CENTIMETRES),
          )
        }
      />
    </>
  );
}
