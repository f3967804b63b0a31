// The one owner of what a participant has done. Pages read `progress` and call `record`, and keep no answers.
//
// An event waits in the browser until the server has it, under a key of its own, so tabs never write over each other
// and any tab may send it. It carries the time when it was given, and the server keeps the answer given last.

import { request } from "./network.js";
import { forget, recall, recallAll, remember } from "./storage.js";

const TICK = 0.002; // seconds by which an event is later than the one before it, at least

export class Sitting {
  study = null; // the texts and the clips
  progress = null; // started, finished, plays and answers: the server's, with everything recorded since
  #own = new Map(); // this page's unsent events, in case the browser keeps nothing
  #sending = null;
  #lastGiven = 0;
  #clockOffset = 0;

  /** `refused` hears why the server would not take something. */
  constructor(participant, refused) {
    Object.assign(this, { participant, refused, prefix: `unsent ${participant.toLowerCase()} ` });
  }

  /** Resolves when this event and all before it are with the server. */
  record(kind, about = "", more = {}) {
    this.#lastGiven = Math.max(Date.now() / 1000 + this.#clockOffset, this.#lastGiven + TICK);
    const event = { kind, about, ...more, given: this.#lastGiven };
    if (kind === "start") this.progress.started = true;
    if (kind === "answer") this.progress.answers[about] = event.value;
    if (kind === "played" || kind === "unplayable") this.progress.plays[about] = kind === "played";
    this.#own.set(this.#keyOf(event), event);
    remember(this.#keyOf(event), event);
    return this.#flush();
  }

  /** Sends what is waiting and takes the server's word. Resolves to whether that differs from what pages have read. */
  async refresh() {
    let before, reply;
    do {
      before = this.#lastGiven;
      await this.#flush();
      reply = await request(`api/sitting?${new URLSearchParams({ participant: this.participant })}`);
      reply.json = JSON.parse(await reply.body.text());
    } while (before !== this.#lastGiven); // the reply may lack what was recorded meanwhile
    if (!reply.ok) {
      this.refused(reply.json.detail);
      return false;
    }
    const { study, progress, now } = reply.json;
    const changed = !this.progress || inOrder(progress) !== inOrder(this.progress);
    Object.assign(this, { study, progress });
    this.#clockOffset = now - Date.now() / 1000;
    return changed;
  }

  #keyOf(event) {
    return `${this.prefix}${event.kind} ${event.about}`;
  }

  #oldest() {
    return [...this.#own.values(), ...recallAll(this.prefix)].sort((one, other) => one.given - other.given)[0];
  }

  #flush() {
    if (this.#oldest()) this.#sending ??= this.#drain();
    return this.#sending;
  }

  async #drain() {
    for (let event; (event = this.#oldest()); ) {
      const body = JSON.stringify({ ...event, participant: this.participant });
      const reply = await request("api/events", { method: "POST", headers: { "Content-Type": "application/json" }, body });
      // The same question may have been answered again while this was on its way.
      const key = this.#keyOf(event);
      if (this.#own.get(key)?.given === event.given) this.#own.delete(key);
      if (recall(key)?.given === event.given) forget(key);
      if (!reply.ok) this.refused(JSON.parse(await reply.body.text()).detail);
    }
    this.#sending = null;
  }
}

function inOrder({ started, finished, plays, answers }) {
  return JSON.stringify([started, finished, Object.entries(plays).sort(), Object.entries(answers).sort()]);
}
