import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { source } from "../state/project";
import { motion } from "../state/results";
import { Host } from "./Panel";
import { Picture } from "./Picture";
import { address, onShow, player } from "./player";
import { LiveSkeletons } from "./Skeletons";
import { JobStatus, Waiting } from "./Waiting";

/** The source video, stood up as capture found it unless `asStored`. Its children lie exactly over the picture. */
export function VideoPicture({ asStored = false, children }: { asStored?: boolean; children?: ComponentChildren }) {
  useLayoutEffect(() => {
    onShow.value = true;
    return () => {
      onShow.value = false;
    };
  }, []);
  if (!source.value?.aspect) return <Waiting ready={false} needs={["capture"]} />;
  return (
    <div class="letterbox dark">
      <Picture aspect={source.value.aspect} quarters={asStored ? 0 : (motion.value?.quarters ?? 0)}>
        <Host element={() => player} />
        <LiveSkeletons />
        {children}
      </Picture>
      {!address.value && (
        <div class="waiting">
          <JobStatus name="preview" />
        </div>
      )}
    </div>
  );
}
