// Sends a participant's events in order, and keeps each in the browser until the server has it.

const RETRY = 1500; // milliseconds
const PATIENCE = 15000;

/** Reads, or with a value writes, what outlasts a reload. A browser may forbid both. */
export function remembered(key, value) {
  const name = `vidanimator-study ${location.pathname} ${key}`;
  try {
    if (value === undefined) return JSON.parse(localStorage.getItem(name));
    if (value === null) localStorage.removeItem(name);
    else localStorage.setItem(name, JSON.stringify(value));
  } catch {}
  return null;
}

/** The server's reply, however many tries it takes. `waiting` hears whether the last try failed. */
export async function request(address, options, waiting) {
  for (;;) {
    const signal = AbortSignal.timeout?.(PATIENCE);
    const response = await fetch(address, { ...options, signal }).catch(() => null);
    // The app refuses with these. Any other fault is the network's or a proxy's, and may pass.
    const answered = response?.ok || [409, 413, 422].includes(response?.status);
    waiting(!answered);
    if (answered) return response;
    await new Promise((resume) => setTimeout(resume, RETRY));
  }
}

export class Outbox {
  constructor(participant, { waiting, refused }) {
    Object.assign(this, { participant, waiting, refused, key: `unsent ${participant}`, sending: null });
    this.events = remembered(this.key) ?? [];
  }

  /** Resolves when this event and all before it are with the server. */
  send(event) {
    const last = this.events[this.events.length - 1];
    // Typing changes one answer many times. The first event may be on its way, so it stays.
    if (this.events.length > 1 && event.kind === "answer" && last.about === event.about) this.events.pop();
    this.events.push(event);
    remembered(this.key, this.events);
    return this.flush();
  }

  flush() {
    if (this.events.length) this.sending ??= this.drain();
    return this.sending;
  }

  async drain() {
    while (this.events.length) {
      const body = JSON.stringify({ ...this.events[0], participant: this.participant });
      const options = { method: "POST", headers: { "Content-Type": "application/json" }, body };
      const response = await request("api/events", options, this.waiting);
      this.events.shift();
      remembered(this.key, this.events.length ? this.events : null);
      if (!response.ok) this.refused((await response.json()).detail);
    }
    this.sending = null;
  }
}
