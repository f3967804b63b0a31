import { Move3d, Rotate3d, Spline, X } from "lucide-preact";
import { HIPS, JOINTS, nameOf } from "../../state/body";
import { frameAt } from "../../state/clock";
import { changeEdit } from "../../state/commands";
import { blend, editHere, gizmo, joint, markStretch, scope, smoothOver, stretch } from "../../state/posing";
import { characterName, source } from "../../state/project";
import { motion } from "../../state/results";
import { attachPoseTools } from "../../three/poseTools";
import { Button, Choice, Section, Slider, setter } from "../../ui/controls";
import { EditList } from "../../ui/EditList";
import { type Keys, useKeys } from "../../ui/keys";
import { CharacterPanel, HumanPanel, VideoPanel } from "../../ui/panels";
import { Timeline } from "../../ui/Timeline";
import { Numbers } from "./Numbers";

const KEYS: Keys = {
  r: () => setter(gizmo)("rotate"),
  g: () => setter(gizmo)("translate"),
  i: () => markStretch(0),
  o: () => markStretch(1),
  escape: () => (stretch.value ? setter(stretch)(null) : setter(joint)(null)),
};

function JointSection() {
  const fade = (seconds: number) => {
    blend.value = seconds;
    if (editHere.value) changeEdit(editHere.value.id, { blend: seconds });
  };
  return (
    <Section title="Joint">
      <select
        aria-label="Joint"
        value={joint.value ?? ""}
        onChange={({ currentTarget: { value } }) => setter(joint)(value ? Number(value) : null)}
      >
        <option value="">Click a dot, or choose here</option>
        {JOINTS.map((name, index) => (
          <option key={name} value={index}>
            {nameOf(index)}
          </option>
        ))}
      </select>
      {joint.value !== null && (
        <>
          <Choice
            label="Gizmo"
            value={gizmo.value}
            choices={[
              { value: "rotate", label: "Rotate", icon: Rotate3d, hint: "Drag a ring (R)" },
              { value: "translate", label: "Move", icon: Move3d, hint: "Drag an arrow (G)" },
            ]}
            onChange={setter(gizmo)}
          />
          <Numbers key={joint.value} joint={joint.value} />
        </>
      )}
      <Choice
        label="An edit changes"
        value={scope.value}
        choices={[
          { value: "moment", label: "This moment", hint: "This frame, fading out over its neighbours" },
          { value: "clip", label: "Whole clip", hint: "Every frame, by the same amount" },
        ]}
        onChange={setter(scope)}
      />
      {scope.value === "moment" && (
        <Slider
          label="Fade over"
          value={editHere.value?.patch.blend ?? blend.value}
          range={[0, 2, 0.05]}
          describe={(seconds) => `±${seconds.toFixed(2)} s`}
          onChange={fade}
        />
      )}
    </Section>
  );
}

function StretchSection() {
  const [first, last] = stretch.value?.map(frameAt) ?? [0, 0];
  const [short, limb] = [last - first < 2, joint.value];
  const forget = stretch.value && (
    <Button kind="icon" label="Unmark the stretch" icon={X} onClick={() => setter(stretch)(null)} />
  );
  return (
    <Section title="Smooth over a glitch" aside={forget}>
      <p class="help">
        {stretch.value
          ? `Frames ${first + 1} to ${last + 1}. What lies between is replaced by a smooth move.`
          : "Mark a good frame on each side of it, or Shift-drag across it on the timeline."}
      </p>
      <div class="row even">
        <Button label="From here" hint="The last good frame (I)" onClick={() => markStretch(0)} />
        <Button label="To here" hint="The next good frame (O)" onClick={() => markStretch(1)} />
      </div>
      {stretch.value && (
        <Button
          kind="primary"
          label="Smooth the whole body"
          icon={Spline}
          disabled={short}
          onClick={() => smoothOver(HIPS)}
        />
      )}
      {stretch.value && limb !== null && limb !== HIPS && (
        <Button
          label={`Only from the ${nameOf(limb).toLowerCase()} on`}
          disabled={short}
          onClick={() => smoothOver(limb)}
        />
      )}
    </Section>
  );
}

export function PoseView() {
  useKeys(KEYS);
  return (
    <>
      <div class="stage">
        {(source.value?.aspect || characterName.value) && (
          <div class="column">
            <VideoPanel skeleton />
            {characterName.value && <CharacterPanel />}
          </div>
        )}
        <HumanPanel
          tools={attachPoseTools}
          hint="Drag a hand, a foot or any dot to pose it. Drag the background to look around."
        />
      </div>
      <Timeline stretches />
      <aside>
        <fieldset disabled={!motion.value}>
          <JointSection />
          <StretchSection />
        </fieldset>
        <EditList />
      </aside>
    </>
  );
}
