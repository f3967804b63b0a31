// The one owner of the server's jobs in the page: it starts and cancels them, and sees each download to its end.
import { effect, signal } from "@preact/signals";
import { api, type Schemas } from "../api/client";
import { change } from "./pending";
import { jobs, results } from "./project";
import { complain, view } from "./view";

const DOWNLOAD = "export-";
const awaited = signal<{ format: string; save: boolean }[]>([]); // what this tab has asked for

/** Behind the pending changes, so that a job works on what the user sees. */
function command(name: string, action: "start" | "cancel", status: Schemas["JobState"]["status"]): Promise<boolean> {
  const job = { status, stage: null, fraction: null, error: null, warnings: [] };
  return change({
    request: () => api.POST("/api/jobs/{name}/{action}", { params: { path: { name, action } } }),
    preview: (state) =>
      state.jobs[name]?.status === "done" ? state : { ...state, jobs: { ...state.jobs, [name]: job } },
  });
}

export const startJob = (name: string) => command(name, "start", "running");
export const cancelJob = (name: string) => command(name, "cancel", "cancelled");
export const exportJob = (format: string) => DOWNLOAD + format;

export function downloadAddress(format: string): string | undefined {
  return results.value[format] && `/api/downloads/${format}/${results.value[format]}`;
}

/** With `save`, the browser is handed the file once it is made. */
export async function make(format: string, save: boolean): Promise<void> {
  if (!(await startJob(exportJob(format)))) return;
  awaited.value = [...awaited.value.filter((each) => each.format !== format), { format, save }];
}

effect(() => {
  const ended = awaited.value.filter(
    ({ format }) => downloadAddress(format) || jobs.value[exportJob(format)]?.status !== "running",
  );
  if (ended.length) awaited.value = awaited.value.filter((each) => !ended.includes(each));
  for (const { format, save } of ended) {
    const [href, job, name] = [downloadAddress(format), jobs.value[exportJob(format)], format.toUpperCase()];
    if (href && save) Object.assign(document.createElement("a"), { href, download: "" }).click();
    if (href || job?.status === "cancelled") continue;
    if (!job?.error) complain(new Error(`The ${name} was dropped, since the project changed. Ask for it again.`));
    else if (view.peek() !== "results") complain(new Error(`The ${name} could not be made. ${job.error}`));
  }
});
