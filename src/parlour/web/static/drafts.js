// Runs a page that edits a draft. It saves the form as the author types, sends each request again
// until it is answered, and moves between the draft's parts without leaving the page.

import { parse, patch } from "./patch.js";
import { announce, toast } from "./speech.js";
import { _ } from "./words.js";
import { post, sleep } from "./drafts/posting.js";
import { finishUploads, isUploading, watchUploads } from "./drafts/uploads.js";

const current = () => document.querySelector("form[data-draft]");
const addressOf = (form) => form.getAttribute("action");
const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

// Each form with words that the server lacks, and the number of its latest edit.
const unsaved = new Map();
let [edits, saves] = [0, 0];
let queue = Promise.resolve();
let timer;
let isPressed = false;
let status = "";
let hasFailed = false;

const inTurn = (work) => (queue = queue.then(work).catch(reportError));

function say(text = status) {
  status = text;
  for (const each of document.querySelectorAll("[data-saved]")) if (text) each.textContent = text;
}

function sayNotSaved(reason) {
  const text = _("Not saved. {reason}", { reason });
  hasFailed = true;
  if (text !== status) toast(text);
  say(text);
}

function edited(form) {
  unsaved.set(form, ++edits);
  if (!hasFailed) say(_("Saving…"));
  clearTimeout(timer);
  timer = setTimeout(() => inTurn(saveAll), 500);
}

function bodyOf(form, more = {}) {
  const body = new FormData(form);
  for (const input of form.querySelectorAll("[type=file]")) body.delete(input.name);
  // The count lets the server ignore a save that a later one has overtaken.
  body.set("_revision", body.get("_revision").replace(/\.\d+\./, `.${++saves}.`));
  for (const [name, value] of Object.entries(more)) body.set(name, value);
  return body;
}

// Gives the server's answer, or nothing if it refused.
async function save(form, more) {
  let sent;
  const body = () => ((sent = unsaved.get(form)), bodyOf(form, more));
  const onDelay = (reason) => (more || unsaved.size) && sayNotSaved(_("{reason} Trying again…", { reason }));
  const { ok, answer } = await post(addressOf(form), body, 20, onDelay);
  if (!ok) return void (unsaved.has(form) ? sayNotSaved(answer.detail) : toast(answer.detail));
  form.elements._revision.value = answer.revision;
  if (unsaved.get(form) === sent) unsaved.delete(form);
  if (hasFailed) toast("");
  hasFailed = false;
  if (status) say(unsaved.size ? _("Saving…") : _("Saved."));
  return answer;
}

async function saveAll() {
  let isBehind = false;
  for (const form of [...unsaved.keys()]) {
    if ((await save(form))?.is_behind && form === current()) isBehind = true;
  }
  await refresh(isBehind);
}

async function fetchPage(address) {
  try {
    const reply = await fetch(address, { headers: { accept: "text/html" }, signal: AbortSignal.timeout(20_000) });
    return reply.status < 500 ? parse(await reply.text()) : null;
  } catch {
    return null;
  }
}

// Draws again what follows the draft. The fields are drawn too if they are behind, unless the
// author has typed meanwhile: the next save then merges the two.
async function refresh(isBehind) {
  const [form, before] = [current(), edits];
  const page = await fetchPage(addressOf(form));
  if (!page?.querySelector("form[data-draft]") || form !== current()) return;
  // The two versions are shown at the top of the page, which may be out of sight.
  const isNew = (each) => !document.getElementById(each.id);
  if ([...page.querySelectorAll(".draft-clash")].some(isNew)) toast(_("This was changed elsewhere too. Both versions are at the top of the page."));
  for (const fresh of page.querySelectorAll("[data-follows]")) {
    const region = document.getElementById(fresh.id);
    if (!region) continue;
    region.className = fresh.className;
    patch(region, fresh);
  }
  if (!isBehind || edits !== before || unsaved.has(form)) return;
  const field = document.activeElement;
  const caret = [field.selectionStart, field.selectionEnd];
  // The regions above have been moved out of `page`, so those inside the form are copied back.
  const fresh = page.querySelector("form[data-draft]");
  for (const each of fresh.querySelectorAll("[data-follows]")) each.replaceWith(document.getElementById(each.id)?.cloneNode(true) ?? each);
  patch(form, fresh);
  form.reset();
  if (typeof caret[0] === "number") field.setSelectionRange(...caret);
  announceDrawn();
}

const announceDrawn = () => current().dispatchEvent(new CustomEvent("parlour:draft", { bubbles: true }));

// Shows another part in this same page, so that uploads go on.
async function show(address, action = "") {
  let page;
  while (!(page = await fetchPage(address))) {
    toast(_("{reason} Trying again…", { reason: _("The server cannot be reached.") }));
    await sleep(2);
  }
  if (!page.querySelector("form[data-draft]")) return location.assign(address);
  const [main, isSame] = [document.getElementById("main"), addressOf(page.querySelector("form[data-draft]")) === addressOf(current())];
  main.replaceChildren(...page.querySelector("#main").childNodes);
  document.title = page.querySelector("title").textContent;
  if (new URL(address, location).href !== location.href) history.pushState(null, "", address);
  const again = isSame && [...main.querySelectorAll("button[name=do]")].find((each) => each.value === action);
  const undo = action.startsWith("remove") && document.querySelector("#just-deleted button");
  (undo || again || main).focus({ preventScroll: !undo });
  if (!isSame) {
    scrollTo(0, 0);
    announce(document.title);
  }
  say();
  announceDrawn();
  // Words may have gone into this part's last form while the new one was on its way.
  if (unsaved.size) await saveAll().then(catchUp);
}

async function press(form, action) {
  const answer = await save(form, { do: action, _key: newKey() });
  if (!answer) return;
  const isInTheDraft = new URL(answer.location, location).pathname === new URL(addressOf(form), location).pathname;
  if (isInTheDraft) return show(answer.location, action);
  // Another page would end the uploads, so they finish first.
  if (isUploading()) toast(_("That will open once your files have been added."));
  if (!(await finishUploads())) return toast(_("First read the note about your files."));
  if (unsaved.size) await saveAll();
  if (!unsaved.size) location.assign(answer.location);
}

document.addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-draft]") && target.type !== "file") edited(target.form);
});

// The second click of a double click may land on a button that has been drawn since the first.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button[name=do]")) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-draft]")) return;
  event.preventDefault();
  if (submitter?.name !== "do") return void inTurn(saveAll);
  if (isPressed) return;
  isPressed = true;
  inTurn(() => press(form, submitter.value).finally(() => (isPressed = false)));
});

addEventListener("popstate", () => {
  if (location.pathname + location.search !== addressOf(current())) inTurn(() => show(location.href));
});

// A page that is hidden may never run again, and only such a request outlives it.
function saveOnLeaving() {
  for (const form of unsaved.keys()) {
    fetch(addressOf(form), { method: "POST", body: bodyOf(form), keepalive: true, headers: { accept: "application/json" } }).catch(() => {});
  }
}

// Another tab may have changed the draft meanwhile.
function catchUp() {
  inTurn(async () => refresh((await save(current()))?.is_behind));
}

addEventListener("pagehide", saveOnLeaving);
document.addEventListener("visibilitychange", () => (document.hidden ? saveOnLeaving() : catchUp()));
addEventListener("focus", catchUp);
addEventListener("beforeunload", (event) => (unsaved.size || isUploading()) && event.preventDefault());

watchUploads({ current, edited, refresh: () => inTurn(saveAll) });
