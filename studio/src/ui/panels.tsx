// The pictures that several views share.
import { signal } from "@preact/signals";
import { Focus, PersonStanding, RotateCcw, RotateCw } from "lucide-preact";
import { source } from "../state/project";
import { animation, humanBody, model, motion } from "../state/results";
import { characterStage } from "../three/characterStage";
import { humanStage } from "../three/humanStage";
import type { Viewport } from "../three/viewport";
import { Button } from "./controls";
import { Host, Panel } from "./Panel";
import { CapturedSkeleton } from "./Skeletons";
import { VideoPicture } from "./VideoPicture";
import { Waiting } from "./Waiting";

const TURN = Math.PI / 6;
const skeletonShown = signal(true);

function OrbitButtons({ viewport, onReset }: { viewport(): Viewport; onReset?(): void }) {
  const reset = () => {
    onReset?.();
    viewport().home();
  };
  return (
    <div class="toolbar">
      <Button kind="icon" label="Turn left" icon={RotateCw} onClick={() => viewport().move({ turn: TURN })} />
      <Button kind="icon" label="Turn right" icon={RotateCcw} onClick={() => viewport().move({ turn: -TURN })} />
      <Button kind="icon" label="Reset the view" icon={Focus} onClick={reset} />
    </div>
  );
}

export function VideoPanel({ skeleton = false }) {
  const flip = () => {
    skeletonShown.value = !skeletonShown.value;
  };
  if (source.value && !source.value.aspect) return null;
  const tools = skeleton && motion.value?.inVideo && (
    <div class="toolbar">
      <Button
        kind="icon"
        label="Show the skeleton"
        icon={PersonStanding}
        pressed={skeletonShown.value}
        onClick={flip}
      />
    </div>
  );
  return (
    <Panel title="Video" tools={tools}>
      <VideoPicture>{skeleton && skeletonShown.value && <CapturedSkeleton />}</VideoPicture>
    </Panel>
  );
}

export function HumanPanel({ title = "Human", hint, tools }: { title?: string; hint?: string; tools?(): () => void }) {
  const ready = motion.value && humanBody.value;
  return (
    <Panel
      title={title}
      hint={ready ? hint : ""}
      tools={ready && <OrbitButtons viewport={() => humanStage().viewport} onReset={() => humanStage().recentre()} />}
    >
      {ready && <Host element={() => humanStage().viewport.element} tools={tools} />}
      <Waiting ready={ready} needs={["capture"]} />
    </Panel>
  );
}

export function CharacterPanel({ title = "Character", hint = "" }) {
  const ready = model.value && animation.value;
  return (
    <Panel
      title={title}
      hint={ready ? hint : ""}
      tools={ready && <OrbitButtons viewport={() => characterStage().viewport} />}
    >
      {ready && <Host element={() => characterStage().viewport.element} />}
      <Waiting ready={ready} needs={["capture", "character"]} />
    </Panel>
  );
}
