import { capitalised, colourOf, JOINTS, nameOf } from "../state/body";

// From head to toe, with the body's right on the left as it is for someone who faces you.
const TRUNK = ["Head", "Neck", "Spine2", "Spine1", "Spine", "Hips"];
const LIMBS = ["Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase"];

export function BodyButtons({ chosen, onChoose }: { chosen: number | null; onChoose(joint: number): void }) {
  const button = (name: string) => {
    const joint = JOINTS.indexOf(name);
    return (
      <button
        key={name}
        type="button"
        aria-label={nameOf(joint)}
        aria-pressed={joint === chosen}
        style={{ "--part": colourOf(joint) }}
        onClick={() => onChoose(joint)}
      >
        {capitalised(nameOf(joint).replace(/^(Left|Right) /, ""))}
      </button>
    );
  };
  return (
    <div class="body-buttons">
      <div class="trunk">{TRUNK.map(button)}</div>
      {["Right", "Left"].map((side) => (
        <div key={side}>
          <h3>Its {side.toLowerCase()}</h3>
          {LIMBS.map((limb) => button(side + limb))}
        </div>
      ))}
    </div>
  );
}
