// The film as it will be: the characters over what lies behind them, and the source beside them.
import { useEffect, useRef } from "preact/hooks";
import { percentage } from "../../numbers";
import { characterFrame, frame, playing, rate, span, timeOf } from "../../state/clock";
import { options, results, source } from "../../state/project";
import { animation, isStaged, model } from "../../state/results";
import { saved } from "../../state/saved";
import { humanStage } from "../../three/humanStage";
import { shot, shotStage } from "../../three/shotStage";
import { Host, Panel } from "../../ui/Panel";
import { Picture } from "../../ui/Picture";
import { address } from "../../ui/player";
import { VideoPicture } from "../../ui/VideoPicture";
import { JobStatus, Waiting } from "../../ui/Waiting";

type Shot = NonNullable<typeof shot.value>;
const DRIFT = 0.08; // seconds by which a playing video may stray from the clock

const placed = ([left, top, width, height]: ArrayLike<number> & Iterable<number>, across = 1, down = 1) => ({
  left: percentage(left / across),
  top: percentage(top / down),
  width: percentage(width / across),
  height: percentage(height / down),
});

/** A silent video that keeps to the clock, and begins at the source's second `start`. */
function Footage({ src, start }: { src: string; start: number }) {
  const element = useRef<HTMLVideoElement>(null);
  const [time, going, speed] = [timeOf(frame.value) - start + 0.004, playing.value, rate.value];
  const sync = () => {
    const video = element.current;
    if (!video?.readyState || video.seeking) return;
    const wanted = Math.max(time, 0) % video.duration;
    if (Math.abs(video.currentTime - wanted) > (going ? DRIFT * speed : 0.002)) video.currentTime = wanted;
    video.playbackRate = speed;
    going ? video.play().catch(() => {}) : video.pause();
  };
  useEffect(sync);
  return <video ref={element} src={src} muted loop playsInline onLoadedData={sync} onSeeked={() => going || sync()} />;
}

function Behind({ backdrop }: Shot) {
  const [own, { plate }] = [`/api/backdrop/${saved.value.staging}`, results.value];
  if (backdrop === "image") return <img src={own} alt="" />;
  if (backdrop === "video") return <Footage src={own} start={span.value.start} />;
  if (backdrop !== "source") return null;
  if (plate) return <Footage src={`/api/plate/${plate}`} start={span.value.start} />;
  return address.value ? <Footage src={address.value} start={0} /> : null;
}

function Beside({ windows, backdrop }: Shot) {
  if (!windows) return <Host element={() => humanStage().viewport.element} />;
  const at = Math.min(4 * characterFrame.value, windows.length - 4);
  const [left, top, width, height] = windows.subarray(at, at + 4);
  return (
    <div class="pane" style={placed([-left, -top, 1, 1], width, height)}>
      <VideoPicture asStored={backdrop === "source"} />
    </div>
  );
}

export function Preview() {
  const ready = model.value && animation.value && shot.value;
  const isInset = options.value["render.layout"] === "picture_in_picture";
  return (
    <Panel
      title="Preview"
      corner={
        ready && (
          <span class="chip">{(ready.quarters % 2 ? ready.picture.toReversed() : ready.picture).join(" × ")}</span>
        )
      }
    >
      {ready && (
        <div class="letterbox">
          <Picture kind="shot" aspect={ready.picture[0] / ready.picture[1]} quarters={ready.quarters}>
            {ready.backdrop === "source" && !ready.source && source.value && <VideoPicture asStored />}
            <div class="pane" style={placed(ready.characters, ...ready.picture)}>
              <Behind {...ready} />
              <Host element={() => shotStage().viewport.element} />
            </div>
            {ready.source && (
              <div class={isInset ? "pane inset" : "pane"} style={placed(ready.source, ...ready.picture)}>
                <Beside {...ready} />
              </div>
            )}
          </Picture>
        </div>
      )}
      {ready && (
        <div class="painting">
          <JobStatus name="plate" />
        </div>
      )}
      <Waiting ready={ready} needs={isStaged.value ? ["capture", "character", "staging"] : ["capture", "character"]} />
    </Panel>
  );
}
