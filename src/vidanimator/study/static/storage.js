// What outlasts a reload, and is shared by this study's tabs. A browser may forbid all of it.

const PREFIX = `vidanimator-study ${location.pathname} `;

function permitted(use, otherwise) {
  try {
    return use();
  } catch {
    return otherwise;
  }
}

export const recall = (key) => permitted(() => JSON.parse(localStorage.getItem(PREFIX + key)), null);
export const remember = (key, value) => permitted(() => localStorage.setItem(PREFIX + key, JSON.stringify(value)));
export const forget = (key) => permitted(() => localStorage.removeItem(PREFIX + key));

/** Every value whose key begins with `start`. */
export function recallAll(start) {
  const keys = permitted(() => Object.keys(localStorage), []).filter((key) => key.startsWith(PREFIX + start));
  return keys.map((key) => recall(key.slice(PREFIX.length))).filter(Boolean);
}
