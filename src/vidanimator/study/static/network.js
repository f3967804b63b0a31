// Requests that outlast a gap in the network.

const RETRY = 1500; // milliseconds
const PATIENCE = 15000; // milliseconds without a byte
// The app refuses with these. Any other fault is the network's or a proxy's, and may pass.
const REFUSALS = [409, 413, 422];
const failing = new Set();

/** Fires "change" when `offline` may have changed. */
export const connection = Object.assign(new EventTarget(), { offline: false });

/** The server's whole reply as `{ ok, body }`, however many tries it takes; or null once `wanted()` is false. */
export async function request(address, options = {}, wanted = () => true) {
  const token = {};
  let reply = null;
  while (wanted() && !(reply = await attempt(address, options).catch(() => null))) {
    failing.add(token);
    report();
    await new Promise((resume) => setTimeout(resume, RETRY));
  }
  failing.delete(token);
  report();
  return reply;
}

function report() {
  connection.offline = failing.size > 0;
  connection.dispatchEvent(new Event("change"));
}

async function attempt(address, options) {
  const silence = new AbortController();
  let timer;
  function heard() {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), PATIENCE);
  }
  heard();
  const response = await fetch(address, { ...options, signal: silence.signal });
  if (!response.ok && !REFUSALS.includes(response.status)) return null;
  const [reader, parts] = [response.body?.getReader(), []];
  for (let part; reader && !(part = await reader.read()).done; heard()) parts.push(part.value);
  clearTimeout(timer);
  return { ok: response.ok, body: new Blob(parts, { type: response.headers.get("Content-Type") ?? "" }) };
}
