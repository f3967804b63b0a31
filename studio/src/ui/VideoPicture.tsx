import { PersonStanding } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { source } from "../state/project";
import { Host } from "./Panel";
import { address, onShow, player } from "./player";
import { LiveSkeletons } from "./Skeletons";
import { JobStatus, Waiting } from "./Waiting";

/** The source video. Its children lie exactly over the picture. */
export function VideoPicture({ children }: { children?: ComponentChildren }) {
  useLayoutEffect(() => {
    onShow.value = true;
    return () => {
      onShow.value = false;
    };
  }, []);
  if (!source.value) return <Waiting ready={false} needs={["capture"]} />;
  if (!source.value.aspect) {
    return (
      <div class="waiting">
        <PersonStanding size={32} />
        <p>{source.value.name} is motion with no picture.</p>
      </div>
    );
  }
  return (
    <div class="letterbox dark">
      <div class="picture" style={{ "--aspect": source.value.aspect }}>
        <Host element={() => player} />
        <LiveSkeletons />
        {children}
      </div>
      {!address.value && (
        <div class="waiting">
          <JobStatus name="preview" />
        </div>
      )}
    </div>
  );
}
