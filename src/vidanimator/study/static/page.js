// The questionnaire: a welcome, the background questions, a page for each clip, and the open question.

import { connection } from "./network.js";
import { playClip } from "./player.js";
import { Sitting } from "./sitting.js";
import { recall, remember } from "./storage.js";

const SIDES = ["left", "right"];
const DOUBLE_TAP = 400; // milliseconds for which a new page takes no taps
const main = document.querySelector("main");
const notice = document.querySelector("#notice");
// In a link that someone wrote, + is itself and not a space.
const linked = new URLSearchParams(location.search.replaceAll("+", "%2B")).get("participant");
const sitting = new Sitting(linked || recall("participant") || newParticipant(), refused);
let study, words, pages, current, shownAt, settling, leave, refusal;

function newParticipant() {
  const id = [...crypto.getRandomValues(new Uint8Array(10))].map((byte) => byte.toString(16).padStart(2, "0"));
  remember("participant", `p${id.join("")}`);
  return `p${id.join("")}`;
}

/** An element. Strings among its children become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

function tell() {
  notice.textContent = (connection.offline ? (words?.unsent ?? "No connection. Trying again.") : refusal) ?? "";
  notice.hidden = !notice.textContent;
}

/** The page and the server disagree, as when one id is used in two places. The server is right. */
function refused(message) {
  refusal = message;
  tell();
  if (study) refresh();
}

function answer(about, value) {
  refusal = null;
  sitting.record("answer", about, { value, seconds: Math.round(performance.now() - shownAt) / 1000 });
}

const paragraphs = (text) => text.split(/\n\s*\n/).map((part) => element("p", {}, part));
const button = (text, onclick, className = "") => element("button", { type: "button", onclick, className }, text);
const ratingsOf = (clip) => study.measures.flatMap((measure) => SIDES.map((side) => `${clip}/${side}/${measure}`));
const isRated = (clip) => ratingsOf(clip).every((id) => id in sitting.progress.answers);

function radio(id, value) {
  const checked = sitting.progress.answers[id] === value;
  const input = element("input", { type: "radio", name: id, checked, autocomplete: "off", onchange: () => answer(id, value) });
  return element("label", {}, input, element("span", {}, String(value)));
}

function textField(id, question, tag, properties) {
  const value = sitting.progress.answers[id] ?? "";
  const field = element(tag, { value, maxLength: study.limit, autocomplete: "off", ...properties });
  // A cut in the middle of an emoji leaves half a character, which is not text.
  field.oninput = () => answer(id, field.validity.valid ? field.value.replace(/\p{Surrogate}/gu, "") : "");
  return element("label", { className: "card" }, element("h2", {}, question), field);
}

function show(...content) {
  leave?.();
  leave = null;
  shownAt = performance.now();
  main.replaceChildren(...content.flat().filter(Boolean));
  scrollTo(0, 0);
  main.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => main.classList.remove("settling"), DOUBLE_TAP);
}

function turnTo(index) {
  current = index;
  pages[index]((forward, onward = () => turnTo(index + 1)) => {
    const back = index > 0 && button(words.back, () => turnTo(index - 1), "plain");
    const count = element("small", {}, `${index + 1} / ${pages.length}`);
    const next = button(index + 1 < pages.length ? words.next : words.finish, () => forward() && onward());
    return element("nav", {}, back || element("span"), count, next);
  });
}

function welcome() {
  const start = button(study.consent ? words.agree : words.start, () => {
    sitting.record("start");
    turnTo(0);
  });
  const consent = study.consent && element("section", { className: "card" }, paragraphs(study.consent));
  show(element("h1", {}, study.title), paragraphs(words.instructions), consent, start);
}

function choiceField(id, question, options) {
  const choices = options.map((option) => radio(id, option));
  function clear() {
    for (const choice of choices) choice.control.checked = false;
    answer(id, "");
  }
  const legend = element("legend", {}, question);
  return element("fieldset", { className: "card choices" }, legend, choices, button(words.clear, clear, "plain"));
}

function backgroundPage(navigation) {
  const fields = study.background.map(({ id, question, kind, options, min, max }) => {
    if (kind === "choice") return choiceField(id, question, options);
    const number = { type: "number", step: "any", min: min ?? "", max: max ?? "" };
    return textField(id, question, "input", kind === "number" ? number : {});
  });
  const heading = [element("h1", {}, words.about), element("p", {}, words.optional)];
  show(heading, fields, navigation(() => [...main.querySelectorAll("input")].every((each) => each.reportValidity())));
}

function scales(clip, measure) {
  const rows = SIDES.map((side) => {
    const steps = Array.from({ length: study.top + 1 }, (_, value) => radio(`${clip}/${side}/${measure}`, value));
    const row = element("div", { className: `scale ${side}` }, element("b", {}, words[side]), steps);
    row.setAttribute("role", "radiogroup");
    row.setAttribute("aria-label", `${words[side]}: ${words[measure]}`);
    return row;
  });
  const ends = [`0 ${words.lowest}`, `${study.top} ${words.highest}`].map((text) => element("span", {}, text));
  const legend = element("legend", {}, words[measure]);
  return element("fieldset", { className: "card" }, legend, rows, element("small", { className: "ends" }, ends));
}

function clipPage(clip, navigation) {
  const video = element("video", { muted: true, playsInline: true });
  const hint = element("p", { className: "hint" });
  const questions = study.measures.map((measure) => scales(clip, measure));
  const play = button(words.play, () => player.start(), "over");
  const seen = () => sitting.progress.plays[clip] === true;
  let state;

  function update(message) {
    for (const question of questions) question.disabled = !seen();
    hint.textContent = message ?? (seen() ? "" : state === "broken" ? words.unplayable : words.watch);
    play.hidden = state !== "paused" && state !== "broken";
    play.textContent = state === "broken" ? words.retry : words.play;
    video.loop = seen();
  }
  function changed(now) {
    if (now === state) return;
    state = now;
    if (!seen() && state === "ended") sitting.record("played", clip);
    if (!seen() && state === "broken") sitting.record("unplayable", clip);
    update();
  }
  function mayGoOn() {
    if (!seen()) return sitting.progress.plays[clip] === false;
    if (!isRated(clip)) update(words.missing);
    return isRated(clip);
  }
  for (const question of questions) question.onchange = () => update();
  const names = ["left", "source", "right"].map((name) => element("span", { className: name }, words[name]));
  hint.setAttribute("role", "status");
  show(element("figure", {}, video, play, element("figcaption", {}, names), hint), questions, navigation(mayGoOn));
  const player = playClip(video, `clips/${clip}.mp4`, changed);
  leave = player.stop;
}

function openPage(navigation) {
  async function finish() {
    for (const control of main.querySelectorAll("button, textarea")) control.disabled = true;
    await sitting.record("finish");
    await sitting.refresh();
    current = undefined;
    display();
  }
  show(textField("open", words.open, "textarea", { rows: 8 }), navigation(() => true, finish));
}

function thanks() {
  function again() {
    newParticipant();
    location.reload();
  }
  show(element("h1", {}, study.title), paragraphs(words.thanks), !linked && button(words.again, again, "plain"));
}

/** Where the participant left off. A clip that did not play gets another try, unless they went past it. */
function resume() {
  const { plays } = sitting.progress;
  const passed = (clip, index) => plays[clip] === false && study.clips[index + 1] in plays;
  const unrated = study.clips.findIndex((clip, index) => !isRated(clip) && !passed(clip, index));
  if (unrated < 0) return pages.length - 1;
  return Object.keys(plays).length ? unrated + pages.length - study.clips.length - 1 : 0;
}

function display() {
  study = sitting.study;
  words = study.wording;
  document.title = study.title;
  document.documentElement.lang = words.language;
  const clips = study.clips.map((clip) => (navigation) => clipPage(clip, navigation));
  pages = [...(study.background.length ? [backgroundPage] : []), ...clips, openPage];
  if (sitting.progress.finished) thanks();
  else if (sitting.progress.started) turnTo(current ?? resume());
  else welcome();
}

async function refresh() {
  if (await sitting.refresh()) display();
}

connection.addEventListener("change", tell);
// While this page was out of sight or kept for Back and Forward, the participant may have gone on in another.
for (const event of ["pageshow", "focus", "visibilitychange"]) {
  addEventListener(event, () => study && !document.hidden && refresh());
}
refresh();
