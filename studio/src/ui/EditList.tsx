import { TrianglesCenterlineDashedVertical as Mirror, Trash2 } from "lucide-preact";
import type { Schemas } from "../api/client";
import { colourOf, JOINTS, sideOf } from "../state/body";
import { frameAt, goTo, span } from "../state/clock";
import { changeEdit, deleteEdit, mirrorEdit } from "../state/commands";
import { joint } from "../state/posing";
import { edits, jobs } from "../state/project";
import { highlighted } from "../state/selecting";
import { Button, Section, Switch } from "./controls";
import { JobStatus } from "./Waiting";

function where({ kind, time, start, end }: Schemas["Patch"]): string {
  const [first, last] = [time ?? start, time ?? end].map((seconds) => (seconds == null ? null : frameAt(seconds) + 1));
  if (first === null || last === null) return kind === "offset" || kind === "spread" ? "Whole clip" : "Character";
  if (last < 1 || first > span.value.frames) return "Outside the trim";
  return first === last ? `Frame ${first}` : `Frames ${first} to ${last}`;
}

function Row({ edit: { id, title, note, enabled, patch } }: { edit: Schemas["ListedEdit"] }) {
  const name = patch.joint ?? patch.part ?? "";
  const show = () => {
    const seconds = patch.time ?? patch.start;
    if (seconds != null) goTo(frameAt(seconds));
    (patch.part ? highlighted : joint).value = JOINTS.indexOf(name);
  };
  return (
    <li class={enabled ? "" : "off"} style={{ "--part": colourOf(JOINTS.indexOf(name)) }}>
      <button type="button" class="about" title={title} onClick={show}>
        <span>{title}</span>
        <small>{note ? `${where(patch)} · ${note}` : where(patch)}</small>
      </button>
      {sideOf(name) !== "middle" && (
        <Button kind="icon" label="Repeat on the other side" icon={Mirror} onClick={() => mirrorEdit(id)} />
      )}
      <Button kind="icon" label="Delete" icon={Trash2} onClick={() => deleteEdit(id)} />
      <Switch
        bare
        label={title}
        hint="Switch this edit on or off"
        on={enabled}
        onChange={(on) => changeEdit(id, { enabled: on })}
      />
    </li>
  );
}

export function EditList() {
  return (
    <Section title="Edits" aside={edits.value.length > 0 && <span class="count">{edits.value.length}</span>}>
      {jobs.value.edits?.status !== "running" && <JobStatus name="edits" />}
      {edits.value.length === 0 && (
        <p class="help">None yet. Each one that you make is listed here, and can be switched off.</p>
      )}
      <ul class="edits">
        {edits.value.toReversed().map((edit) => (
          <Row key={edit.id} edit={edit} />
        ))}
      </ul>
    </Section>
  );
}
