import { ArrowRight, Box, Film } from "lucide-preact";
import { catalogue } from "../../api/client";
import { UPLOAD_LIMIT } from "../../api/upload";
import { set } from "../../state/commands";
import { characterName, jobs, options, source, takes } from "../../state/project";
import { model, people } from "../../state/results";
import { characterStage } from "../../three/characterStage";
import { thumbnails } from "../../three/thumbnails";
import { Button } from "../../ui/controls";
import { Host, Panel } from "../../ui/Panel";
import { HumanPanel } from "../../ui/panels";
import { VideoPicture } from "../../ui/VideoPicture";
import { JobStatus, Waiting } from "../../ui/Waiting";
import { Warnings } from "../../ui/Warnings";
import { Card } from "./Card";
import { OwnRig } from "./OwnRig";
import { OtherPeople, People } from "./People";
import { Standing } from "./Standing";
import { Trim } from "./Trim";

function Animations() {
  const names = source.value?.animations ?? [];
  const choose = (name: string) => set(`Use ${name}`, { "video.clip": name, "video.start": null, "video.end": null });
  if (names.length < 2) return null;
  return (
    <select
      aria-label="Animation"
      value={source.value?.animation ?? ""}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
    >
      {names.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

function VideoCard() {
  const [crowd, chosen] = [people.value?.length, Boolean(options.value["video.person"])];
  const isCast = takes.value.cast.length > 0;
  const hint = !crowd
    ? "Once people are found, you can click the one to follow."
    : crowd > 1 && (isCast ? "Click a person, and pick their character." : "Click a box to follow that person.");
  const forget = () => set("Follow the main person", { "video.person": null });
  return (
    <Card
      slot="video"
      name={source.value?.name ?? (jobs.value.capture && "Not found")}
      icon={Film}
      invitation="Drop a video of a person"
      advice="It works best with the whole body in view, from head to feet."
      formats={`MP4, MOV, WebM, MKV, AVI, GIF, or a motion in a BVH, GLB or FBX, up to ${UPLOAD_LIMIT}`}
      samples={[catalogue.sample_video]}
      thumbnail={(name) => <video src={`/api/samples/video/${name}#t=1`} muted preload="metadata" />}
      picture={
        source.value?.aspect === null ? (
          <HumanPanel title="Preview" />
        ) : (
          <Panel
            title="Preview"
            hint={(source.value?.aspect && hint) || ""}
            tools={chosen && !isCast && <Button label="Follow the main person" onClick={forget} />}
          >
            <VideoPicture>
              <People />
            </VideoPicture>
          </Panel>
        )
      }
    >
      <Animations />
      {source.value && <Trim />}
      {source.value?.aspect && <JobStatus name="capture" remedies={chosen && crowd ? <OtherPeople /> : null} />}
    </Card>
  );
}

function CharacterCard() {
  const pictures = thumbnails().value;
  return (
    <Card
      slot="character"
      name={characterName.value}
      icon={Box}
      invitation="Drop a 3D character"
      advice="It needs no rig. For an OBJ, bring its MTL and textures too, as files, a folder or a zip."
      formats={`${catalogue.mesh_suffixes.map((suffix) => suffix.slice(1).toUpperCase()).join(", ")} or a zip, up to ${UPLOAD_LIMIT}`}
      samples={catalogue.sample_characters}
      thumbnail={(name) => (pictures[name] ? <img src={pictures[name]} alt="" /> : <i />)}
      picture={
        <Panel title="Preview" hint={model.value ? "It should stand upright, and face you." : ""}>
          {model.value && <Host element={() => characterStage().viewport.element} />}
          <Waiting ready={model.value} needs={["character"]} />
        </Panel>
      }
    >
      <Standing />
      <OwnRig />
      {model.value && <JobStatus name="character" />}
      <Warnings of="character" />
    </Card>
  );
}

export function UploadView() {
  const ready = source.value && characterName.value;
  return (
    <>
      <div class="welcome">
        <div>
          <h2>Make any character move like you</h2>
          <p>Bring a video and a character. Both stay on this computer.</p>
        </div>
        {ready && (
          <a class="button primary" href="#capture">
            See the motion <ArrowRight size={16} />
          </a>
        )}
      </div>
      <VideoCard />
      <CharacterCard />
    </>
  );
}
