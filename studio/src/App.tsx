import { Clapperboard, Paintbrush, PersonStanding, ScanFace, Sparkles, Upload } from "lucide-preact";
import { frame, goTo, span, togglePlay } from "./state/clock";
import { travel } from "./state/commands";
import { edits } from "./state/project";
import { showingBefore, view } from "./state/view";
import { type Keys, useKeys } from "./ui/keys";
import { Notices } from "./ui/Notices";
import { TopBar } from "./ui/TopBar";
import { CaptureView } from "./views/CaptureView";
import { PoseView } from "./views/pose/PoseView";
import { ResultsView } from "./views/results/ResultsView";
import { TransferView } from "./views/TransferView";
import { UploadView } from "./views/upload/UploadView";
import { WeightsView } from "./views/weights/WeightsView";

const LEAP = 10; // frames

const VIEWS = {
  upload: { label: "Upload", about: "Video and character", icon: Upload, Content: UploadView },
  capture: { label: "Capture", about: "See the motion", icon: ScanFace, Content: CaptureView },
  pose: { label: "Pose editor", about: "Fix a pose", icon: PersonStanding, Content: PoseView },
  transfer: { label: "Transfer", about: "See it move", icon: Sparkles, Content: TransferView },
  weights: { label: "Weight editor", about: "Fix what follows what", icon: Paintbrush, Content: WeightsView },
  results: { label: "Results", about: "Render and download", icon: Clapperboard, Content: ResultsView },
};

const KEYS: Keys = {
  " ": togglePlay,
  arrowleft: () => goTo(frame.value - 1),
  arrowright: () => goTo(frame.value + 1),
  "shift+arrowleft": () => goTo(frame.value - LEAP),
  "shift+arrowright": () => goTo(frame.value + LEAP),
  home: () => goTo(0),
  end: () => goTo(span.value.frames - 1),
  "mod+z": () => travel("undo"),
  "mod+shift+z": () => travel("redo"),
  "mod+y": () => travel("redo"),
  "\\": () => {
    showingBefore.value = !showingBefore.value && edits.value.length > 0 && !["upload", "results"].includes(view.value);
  },
};

export function App() {
  const { Content } = VIEWS[view.value];
  useKeys(KEYS);
  return (
    <>
      <TopBar />
      <main class={showingBefore.value ? `${view.value} before` : view.value}>
        <Content />
      </main>
      <nav aria-label="Views">
        {Object.entries(VIEWS).map(([name, { label, about, icon: Icon }]) => (
          <a key={name} href={`#${name}`} aria-label={label} aria-current={name === view.value ? "page" : undefined}>
            <Icon size={20} />
            <span>{label}</span>
            <small>{about}</small>
          </a>
        ))}
      </nav>
      <Notices />
    </>
  );
}
