import { signal } from "@preact/signals";
import { CircleAlert, FolderOpen } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { answer, api } from "../../api/client";
import { type Chosen, chosenFiles, droppedFiles, type Slot, sendFiles } from "../../api/upload";
import { capitalised } from "../../state/body";
import { adopt, edits } from "../../state/project";
import { mention } from "../../state/view";
import { Button, type Icon } from "../../ui/controls";
import { Progress } from "../../ui/Waiting";

interface CardProps {
  slot: Slot;
  name: string | null | undefined;
  icon: Icon;
  invitation: string;
  advice: string;
  formats: string;
  samples: string[];
  thumbnail(sample: string): ComponentChildren;
  picture: ComponentChildren;
  children: ComponentChildren;
}

// These outlast the view, as an upload does.
const sending = { video: signal<Sending | null>(null), character: signal<Sending | null>(null) };
const refused = { video: signal(""), character: signal("") };

interface Sending {
  fraction: number;
  cancel: AbortController;
}

async function take(slot: Slot, what: Chosen | string): Promise<void> {
  const cancel = new AbortController();
  const progress = (fraction: number) => {
    sending[slot].value = { fraction, cancel };
  };
  const active = () => edits.value.filter((edit) => edit.enabled).length;
  const before = active();
  sending[slot].value?.cancel.abort();
  refused[slot].value = "";
  progress(typeof what === "string" ? 1 : 0);
  try {
    const state = await (typeof what === "string"
      ? answer(api.POST("/api/samples/{slot}/{name}", { params: { path: { slot, name: what } } }))
      : sendFiles(slot, what, progress, cancel.signal));
    if (state) adopt(state);
    if (active() < before) mention(`Once the new ${slot} works, the last one's edits are switched off.`);
  } catch (error) {
    refused[slot].value = (error as Error).message;
  } finally {
    if (sending[slot].value?.cancel === cancel) sending[slot].value = null;
  }
}

/** The place for the video or for the character: drop, browse or take a sample. */
export function Card({
  slot,
  name,
  icon: Icon,
  invitation,
  advice,
  formats,
  samples,
  thumbnail,
  picture,
  children,
}: CardProps) {
  const input = useRef<HTMLInputElement>(null);
  const [hovered, hover] = useState(false);
  const [upload, browse] = [sending[slot].value, () => input.current?.click()];
  return (
    <section
      class={hovered ? "card hovered" : "card"}
      aria-label={`Your ${slot}`}
      onDragOver={() => hover(true)}
      onDragLeave={() => hover(false)}
      onDrop={async ({ dataTransfer }) => {
        hover(false);
        if (dataTransfer?.files.length) take(slot, await droppedFiles(dataTransfer));
      }}
    >
      <header>
        <h2>{capitalised(slot)}</h2>
        <span class="name">{name}</span>
        {name && <Button label="Replace" icon={FolderOpen} onClick={browse} />}
      </header>
      <input
        ref={input}
        type="file"
        hidden
        multiple={slot === "character"}
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.length) take(slot, chosenFiles(currentTarget.files));
          currentTarget.value = "";
        }}
      />
      <div class="well">
        {name ? (
          picture
        ) : (
          <div class="dropzone">
            <Icon size={40} />
            <strong>{invitation}</strong>
            <p>{advice}</p>
            <Button kind="primary" label={`Choose a ${slot}`} icon={FolderOpen} onClick={browse} />
            <small>{formats}</small>
          </div>
        )}
        {upload && (
          <div class="waiting covering">
            {upload.fraction < 1 ? (
              <Progress label="Copying" fraction={upload.fraction} onCancel={() => upload.cancel.abort()} />
            ) : (
              <Progress label="Checking the file" fraction={null} />
            )}
          </div>
        )}
      </div>
      {refused[slot].value && (
        <div class="note bad" role="alert">
          <CircleAlert size={16} />
          <p>{refused[slot].value}</p>
        </div>
      )}
      {name && children}
      <div class="samples">
        <span>Or try a sample</span>
        {samples.map((sample) => (
          <button key={sample} type="button" onClick={() => take(slot, sample)}>
            {thumbnail(sample)}
            {capitalised(sample)}
          </button>
        ))}
      </div>
    </section>
  );
}
