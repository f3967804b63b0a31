// The project as the server has it. The page keeps no copy of its own, so there is nothing to lose or to merge.
import { computed, signal } from "@preact/signals";
import { answer, api, type Schemas } from "../api/client";
import { complain, showingBefore } from "./view";

type State = Schemas["State"];
const RETRY = 1000; // milliseconds

export const project = signal<State>(await answer(api.GET("/api/state")));
export const online = signal(true);
export const unsaved = signal(0); // changes on their way to the server

/** A part of the state, for those who should hear only of changes to that part. */
function part<T>(select: (state: State) => T) {
  const text = computed(() => JSON.stringify(select(project.value)));
  return computed(() => JSON.parse(text.value) as T);
}

export const source = part((state) => state.source);
export const options = part((state) => state.options);
export const edits = part((state) => state.edits);
export const jobs = part((state) => state.jobs as Partial<State["jobs"]>);
export const results = part((state) => state.results as Partial<State["results"]>);
export const characterName = part((state) => state.character);

export function adopt(state: State): void {
  const known = project.peek();
  if (state.epoch !== known.epoch || state.revision > known.revision || state.problem !== known.problem) {
    project.value = state;
  }
}

let queue: Promise<unknown> = Promise.resolve();

/** Ask for a change, after those asked for before it. A refusal is shown, and gives false. */
export function change(request: () => Parameters<typeof answer<State>>[0]): Promise<boolean> {
  unsaved.value++;
  showingBefore.value = false;
  const sent = queue
    .then(async () => adopt(await answer(request())))
    .then(
      () => true,
      (error: Error) => {
        complain(error);
        return false;
      },
    )
    .finally(() => unsaved.value--);
  queue = sent;
  return sent;
}

/** Keep `project` current. A hidden tab stops asking, since a browser allows a server only six connections. */
export async function followProject(): Promise<never> {
  let waiting = new AbortController();
  document.addEventListener("visibilitychange", () => waiting.abort());
  window.addEventListener("focus", () => waiting.abort()); // a new request has the server look at the files again
  window.addEventListener("beforeunload", (event) => unsaved.value > 0 && event.preventDefault());
  for (;;) {
    if (document.hidden)
      await new Promise((shown) => document.addEventListener("visibilitychange", shown, { once: true }));
    waiting = new AbortController();
    const { epoch, revision } = project.peek();
    try {
      const query = online.peek() ? { epoch, revision } : {};
      adopt(await answer(api.GET("/api/state", { params: { query }, signal: waiting.signal })));
      online.value = true;
    } catch {
      if (waiting.signal.aborted) continue;
      online.value = false;
      await new Promise((later) => setTimeout(later, RETRY));
    }
  }
}
