// The questionnaire: a welcome, the background questions, a page for each clip, and the open question.

import { Outbox, remembered, request } from "./outbox.js";

const SIDES = ["left", "right"];
const STALL = 20000; // milliseconds without a new frame, after which a clip counts as not playing
const main = document.querySelector("main");
const notice = document.querySelector("#notice");
const linked = new URLSearchParams(location.search).get("participant");
const participant = linked || remembered("participant") || newParticipant();
const outbox = new Outbox(participant, { waiting, refused });
let study, words, pages, shownAt, leave, refusal;

function newParticipant() {
  const id = [...crypto.getRandomValues(new Uint8Array(10))].map((byte) => byte.toString(16).padStart(2, "0"));
  remembered("participant", `p${id.join("")}`);
  return `p${id.join("")}`;
}

/** An element. Strings among its children become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

function tell(message) {
  notice.textContent = message ?? "";
  notice.hidden = !message;
}

function waiting(failed) {
  tell(failed ? (words?.unsent ?? "No connection. Trying again.") : refusal);
}

/** The page and the server disagree, as when one id is used in two places. The server is right. */
function refused(message) {
  refusal = message;
  tell(message);
  if (study) load();
}

function answer(about, value) {
  study.answers[about] = value;
  refusal = null;
  outbox.send({ kind: "answer", about, value, seconds: Math.round(performance.now() - shownAt) / 1000 });
}

const paragraphs = (text) => text.split(/\n\s*\n/).map((part) => element("p", {}, part));
const button = (text, onclick, className = "") => element("button", { type: "button", onclick, className }, text);
const ratingsOf = (clip) => study.measures.flatMap((measure) => SIDES.map((side) => `${clip}/${side}/${measure}`));
const isRated = (clip) => ratingsOf(clip).every((id) => id in study.answers);

function radio(id, value) {
  const checked = study.answers[id] === value;
  const input = element("input", { type: "radio", name: id, checked, onchange: () => answer(id, value) });
  return element("label", {}, input, element("span", {}, String(value)));
}

function textField(id, question, tag, properties) {
  const field = element(tag, { value: study.answers[id] ?? "", maxLength: study.limit, ...properties });
  // A cut in the middle of an emoji leaves half a character, which is not text.
  field.oninput = () => answer(id, field.value.replace(/\p{Surrogate}/gu, ""));
  return element("label", { className: "card" }, element("h2", {}, question), field);
}

function show(...content) {
  leave?.();
  leave = null;
  shownAt = performance.now();
  main.replaceChildren(...content.flat().filter(Boolean));
  scrollTo(0, 0);
}

function turnTo(index) {
  pages[index]((forward, onward = () => turnTo(index + 1)) => {
    const back = index > 0 && button(words.back, () => turnTo(index - 1), "plain");
    const count = element("small", {}, `${index + 1} / ${pages.length}`);
    const next = button(index + 1 < pages.length ? words.next : words.finish, () => forward() && onward());
    return element("nav", {}, back || element("span"), count, next);
  });
}

function welcome() {
  const start = button(study.consent ? words.agree : words.start, () => {
    outbox.send({ kind: "start" });
    turnTo(0);
  });
  const consent = study.consent && element("section", { className: "card" }, paragraphs(study.consent));
  show(element("h1", {}, study.title), paragraphs(words.instructions), consent, start);
}

function backgroundPage(navigation) {
  const fields = study.background.map(({ id, question, kind, options }) => {
    if (kind !== "choice") return textField(id, question, "input", kind === "number" ? { type: kind, step: "any" } : {});
    const choices = options.map((option) => radio(id, option));
    return element("fieldset", { className: "card choices" }, element("legend", {}, question), choices);
  });
  const heading = [element("h1", {}, words.about), element("p", {}, words.optional)];
  show(heading, fields, navigation(() => true));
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
  const video = element("video", { src: `clips/${clip}.mp4`, muted: true, playsInline: true });
  const hint = element("p", { className: "hint" });
  const questions = study.measures.map((measure) => scales(clip, measure));
  const play = button(words.play, () => start(), "over");
  let timer, broken;

  function update(message) {
    const seen = study.plays[clip] === true;
    for (const question of questions) question.disabled = !seen;
    hint.textContent = message ?? (broken && !seen ? words.unplayable : seen ? "" : words.watch);
    video.loop = seen;
  }
  function note(played) {
    if (study.plays[clip] !== true && study.plays[clip] !== played) {
      study.plays[clip] = played;
      outbox.send({ kind: played ? "played" : "unplayable", about: clip });
    }
    update();
  }
  function fail() {
    clearTimeout(timer);
    broken = true;
    Object.assign(play, { textContent: words.retry, hidden: false });
    note(false);
  }
  function watch() {
    clearTimeout(timer);
    timer = setTimeout(() => (document.hidden ? watch() : fail()), STALL);
  }
  function start() {
    if (broken) video.load();
    broken = false;
    play.hidden = true;
    watch();
    update();
    // A phone that saves power plays nothing unasked.
    video.play().catch((error) => error.name === "NotAllowedError" && paused());
  }
  function paused() {
    clearTimeout(timer);
    play.hidden = false;
  }
  Object.assign(video, {
    onerror: fail,
    ontimeupdate: () => !video.paused && watch(),
    onpause: () => !video.ended && !broken && paused(),
    onplaying: () => (play.hidden = true),
    onended() {
      if (!video.videoWidth) return fail();
      broken = false;
      note(true);
      start();
    },
  });

  function mayGoOn() {
    if (study.plays[clip] !== true) return study.plays[clip] === false;
    if (!isRated(clip)) update(words.missing);
    return isRated(clip);
  }
  for (const question of questions) question.onchange = () => update();
  const names = ["left", "source", "right"].map((name) => element("span", { className: name }, words[name]));
  hint.setAttribute("role", "status");
  show(element("figure", {}, video, play, element("figcaption", {}, names), hint), questions, navigation(mayGoOn));
  leave = () => {
    clearTimeout(timer);
    video.onerror = video.ontimeupdate = video.onpause = video.onended = null;
    video.removeAttribute("src");
    video.load();
  };
  start();
}

function openPage(navigation) {
  async function finish() {
    for (const control of main.querySelectorAll("button, textarea")) control.disabled = true;
    await outbox.send({ kind: "finish" });
    load();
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
  const passed = (clip, index) => study.plays[clip] === false && study.clips[index + 1] in study.plays;
  const unrated = study.clips.findIndex((clip, index) => !isRated(clip) && !passed(clip, index));
  if (unrated < 0) return pages.length - 1;
  return Object.keys(study.plays).length ? unrated + pages.length - study.clips.length - 1 : 0;
}

async function load() {
  await outbox.flush();
  const response = await request(`api/sitting?${new URLSearchParams({ participant })}`, {}, waiting);
  if (!response.ok) return tell((await response.json()).detail);
  study = await response.json();
  words = study.wording;
  document.title = study.title;
  document.documentElement.lang = words.language;
  const clips = study.clips.map((clip) => (navigation) => clipPage(clip, navigation));
  pages = [...(study.background.length ? [backgroundPage] : []), ...clips, openPage];
  if (study.finished) thanks();
  else if (study.started) turnTo(resume());
  else welcome();
}

load();
