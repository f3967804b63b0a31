import { Download } from "lucide-preact";
import { catalogue } from "../../api/client";
import { capitalised } from "../../state/body";
import { set } from "../../state/commands";
import { exportJob, make } from "../../state/jobs";
import { characterName, jobs, options, results, takes } from "../../state/project";
import { Choice, Section } from "../../ui/controls";
import { OptionSwitch } from "../../ui/OptionSwitch";
import { JobStatus } from "../../ui/Waiting";
import { Warnings } from "../../ui/Warnings";

const FORMATS: Record<string, [name: string, use: string]> = {
  mp4: ["MP4 video", "To share, with sound"],
  glb: ["GLB character", "Rigged, for Blender and games"],
  gif: ["GIF", "A small loop, for chats"],
  webm: ["WebM video", "Keeps a transparent background"],
  fbx: ["FBX character", "Rigged, for Unity and Unreal"],
  usd: ["USDZ character", "Rigged, for USD tools"],
  vrm: ["VRM avatar", "Your avatar, with the animation"],
  vrma: ["VRM animation", "Plays on any VRM avatar"],
  bvh: ["BVH motion", "The human’s motion alone"],
  obj: ["OBJ sequence", "A mesh for each frame, zipped"],
  poster: ["Poster", "Three moments in one picture"],
  overlay: ["Capture overlay", "Your video with the skeleton on it"],
};

const NAMES = ["standard", "mixamo", "unreal"];

function Format({ format }: { format: string }) {
  const [name, use] = FORMATS[format] ?? [format.toUpperCase(), ""];
  const [obstacle, status] = [catalogue.formats[format], jobs.value[exportJob(format)]?.status];
  return (
    <li>
      <button
        type="button"
        class={obstacle ? "unavailable" : undefined}
        disabled={Boolean(obstacle) || status === "running"}
        onClick={() => make(format, true)}
      >
        <span>{name}</span>
        <small>{obstacle ?? use}</small>
        <Download size={16} />
      </button>
      {format !== "mp4" && <JobStatus name={exportJob(format)} onStart={() => make(format, true)} />}
      <Warnings of={exportJob(format)} />
    </li>
  );
}

export function EngineOptions() {
  return (
    <Section title="For a game engine">
      <Choice
        label="Bone names"
        value={options.value["export.names"]}
        choices={NAMES.map((value) => ({ value, label: capitalised(value), hint: "The bones’ names" }))}
        onChange={(names) => set("Change the bones’ names", { "export.names": names })}
      />
      <OptionSwitch
        name="export.root_motion"
        label="Root motion"
        hint="A bone on the floor carries the travel and the heading"
      />
    </Section>
  );
}

export function Downloads() {
  const offered = new Set([...Object.keys(FORMATS), ...Object.keys(catalogue.formats)]);
  if (!results.value.people) offered.delete("overlay");
  const keepsRig = options.value["character.rig"] !== "predict";
  if (takes.value.cast.length || !(keepsRig && characterName.value?.toLowerCase().endsWith(".vrm")))
    offered.delete("vrm");
  return (
    <Section title="Download">
      <ul class="downloads">
        {[...offered].map((format) => (
          <Format key={format} format={format} />
        ))}
      </ul>
    </Section>
  );
}
