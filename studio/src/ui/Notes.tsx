import { Info } from "lucide-preact";
import { jobs } from "../state/project";

/** The pipeline's warnings name keys of the project file, for which the studio has controls. */
function forTheStudio(warning: string): string[] {
  if (warning.includes("video.person")) return [];
  return [warning.replace(/( \(|, so )character\.up=.*$/, ". Turn it if it is wrong.")];
}

export function Notes({ of }: { of: string }) {
  return (
    <>
      {jobs.value[of]?.warnings.flatMap(forTheStudio).map((text) => (
        <div class="note" key={text}>
          <Info size={16} />
          <p>{text}</p>
        </div>
      ))}
    </>
  );
}
