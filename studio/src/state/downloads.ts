import { effect, signal } from "@preact/signals";
import { commandJob } from "./commands";
import { jobs, results } from "./project";

const awaited = signal<string[]>([]); // formats that this tab will save once they are made

export const exportJob = (format: string) => `export-${format}`;

export function downloadAddress(format: string): string | undefined {
  return results.value[format] && `/api/downloads/${format}/${results.value[format]}`;
}

export async function download(format: string): Promise<void> {
  if (await commandJob(exportJob(format), "start")) awaited.value = [...new Set([...awaited.value, format])];
}

effect(() => {
  const ended = awaited.value.filter((format) => jobs.value[exportJob(format)]?.status !== "running");
  if (ended.length) awaited.value = awaited.value.filter((format) => !ended.includes(format));
  for (const href of ended.flatMap((format) => downloadAddress(format) ?? [])) {
    Object.assign(document.createElement("a"), { href, download: "" }).click();
  }
});
