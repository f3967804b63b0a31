import {
  Bone,
  Brush,
  TrianglesCenterlineDashedVertical as Mirror,
  MousePointer2,
  Palette,
  Puzzle,
  SquareDashed,
} from "lucide-preact";
import { useEffect } from "preact/hooks";
import { nameOf } from "../../state/body";
import { playing } from "../../state/clock";
import { humanBody, parts, pivots, shape } from "../../state/results";
import {
  assign,
  bothSides,
  brushRadius,
  choosePart,
  clearSelection,
  highlighted,
  pivot,
  select,
  selectedCount,
  selectPart,
  type Tool,
  through,
  tool,
} from "../../state/selecting";
import { prefersStillness } from "../../state/view";
import { attachJointTools } from "../../three/jointTools";
import { attachPartNames } from "../../three/partNames";
import { partsStage } from "../../three/partsStage";
import { attachSelectTools } from "../../three/selectTools";
import { BodyButtons, FingerButtons } from "../../ui/BodyButtons";
import { Button, Choice, type Icon, Section, Slider, setter, Toggle } from "../../ui/controls";
import { EditList } from "../../ui/EditList";
import { JointList } from "../../ui/JointList";
import { type Keys, useKeys } from "../../ui/keys";
import { Host, Panel } from "../../ui/Panel";
import { CharacterPanel } from "../../ui/panels";
import { Timeline } from "../../ui/Timeline";
import { Waiting } from "../../ui/Waiting";
import { ViewButtons } from "./ViewButtons";

const TOOLS: { value: Tool; label: string; icon: Icon; hint: string }[] = [
  {
    value: "vertex",
    label: "Vertex",
    icon: MousePointer2,
    hint: "Right-drag to select; Shift adds. Click to toggle one.",
  },
  { value: "box", label: "Box", icon: SquareDashed, hint: "Drag a rectangle. Shift adds, and Alt takes away." },
  { value: "brush", label: "Brush", icon: Brush, hint: "Paint over the character. Alt takes away." },
  { value: "piece", label: "Piece", icon: Puzzle, hint: "Click a loose piece, such as a hat. Shift adds." },
  { value: "part", label: "Part", icon: Palette, hint: "Click a colour to select all of it. Shift adds." },
  {
    value: "joints",
    label: "Joints",
    icon: Bone,
    hint: "Drag a dot to where that part should bend.",
  },
];

const KEYS: Keys = {
  escape: () => (selectedCount.value ? clearSelection() : setter(highlighted)(null)),
  "mod+a": () => select("add", () => true),
  "mod+i": () => select("toggle", () => true),
  ...Object.fromEntries(TOOLS.map(({ value }, index) => [index + 1, () => setter(tool)(value)])),
};

function attachTools(): () => void {
  const { character } = partsStage();
  const removals = [
    attachSelectTools(character),
    attachJointTools(character),
    attachPartNames(character, () => ({ shape: shape.value, parts: parts.value })),
  ];
  return () => {
    for (const remove of removals) remove();
  };
}

/** A click on the human does what that part's button does. */
const attachHumanTools = () => attachPartNames(partsStage().human, () => humanBody.value ?? {}, choosePart);

function PartPalette() {
  const part = highlighted.value;
  return (
    <fieldset class={selectedCount.value ? "palette armed" : "palette"} aria-label="Parts" disabled={!parts.value}>
      <h2>Parts</h2>
      <p>{selectedCount.value ? "Which should the selection follow?" : "Click one to see what follows it."}</p>
      <BodyButtons chosen={part} onChoose={choosePart} />
      <FingerButtons chosen={part} onChoose={choosePart} />
      {part !== null && (
        <Button label={`Select the ${nameOf(part).toLowerCase()}`} onClick={() => selectPart(part, "replace")} />
      )}
    </fieldset>
  );
}

function SelectedCount() {
  const count = selectedCount.value;
  return (
    <span class={count ? "chip armed" : "chip"} role="status">
      <b>{count.toLocaleString()}</b> {count === 1 ? "vertex" : "vertices"} selected
    </span>
  );
}

function ToolSection() {
  const none = !selectedCount.value;
  return (
    <Section title="Select">
      <div class="tools">
        <Choice label="Tool" value={tool.value} choices={TOOLS} onChange={setter(tool)} />
      </div>
      <p class="help">{TOOLS.find(({ value }) => value === tool.value)?.hint}</p>
      {tool.value === "joints" && (
        <JointList
          chosen={pivot}
          remark={(joint) => (pivots.value?.used[joint] === false ? " (nothing follows it)" : "")}
        />
      )}
      {tool.value === "brush" && (
        <Slider
          label="Brush size"
          value={brushRadius.value}
          range={[4, 100, 2]}
          describe={(x) => `${2 * x} px`}
          onInput={setter(brushRadius)}
        />
      )}
      <Toggle label="Select through to the back" hint="Off, only what you can see is selected" state={through} />
      <Toggle label="Edit both sides at once" hint="Repeat each edit, mirrored, on the other side" state={bothSides} />
      <div class="row fill">
        <Button
          label="Copy the other side"
          hint="Make the selection move as the same place on the other side does"
          icon={Mirror}
          disabled={none}
          onClick={() => assign(null)}
        />
        <Button label="Deselect" hint="Deselect (Esc)" disabled={none} onClick={clearSelection} />
      </div>
    </Section>
  );
}

export function WeightsView() {
  const ready = shape.value && parts.value;
  useKeys(KEYS);
  useEffect(() => {
    playing.value ||= !prefersStillness();
    return () => setter(playing)(false);
  }, []);
  return (
    <>
      <div class="stage">
        <div class="column">
          <Panel title="Human">
            {humanBody.value && <Host element={() => partsStage().human.element} tools={attachHumanTools} />}
          </Panel>
          <CharacterPanel title="Preview" />
        </div>
        <PartPalette />
        <Panel title="Character" corner={ready && <SelectedCount />} tools={ready && <ViewButtons />}>
          {ready && <Host element={() => partsStage().character.element} tools={attachTools} />}
          <Waiting ready={ready} needs={["character"]} />
        </Panel>
      </div>
      <Timeline />
      <aside>
        <ToolSection />
        <EditList />
      </aside>
    </>
  );
}
