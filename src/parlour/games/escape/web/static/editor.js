// Saves the editor's form as the author types, and shows the preview that comes back.

import { parse, patch } from "../patch.js";
import { toast } from "../parlour.js";

const LARGEST_FILE = 10 * 2 ** 20;
const [form, saved, upload, problem] = ["editor", "saved", "upload", "upload-problem"].map((id) => document.getElementById(id));
let writing = form.querySelector("[data-markdown]");
writing.setSelectionRange(writing.value.length, writing.value.length);

let queue = Promise.resolve();
let timer;
let [edits, savedEdits] = [0, 0];
let isLeaving = false;

// One at a time, or an older save could land on a newer.
function save(file) {
  clearTimeout(timer);
  return (queue = queue.then(() => send(file)));
}

async function send(file) {
  const [body, sentEdits] = [new FormData(form), edits];
  body.delete("upload");
  if (file) body.set("upload", file);
  saved.textContent = file ? `Adding ${file.name}…` : "Saving…";
  let reply, answer;
  try {
    const signal = AbortSignal.timeout(file ? 300_000 : 20_000);
    reply = await fetch(form.getAttribute("action"), { method: "POST", body, signal, headers: { accept: "application/json" } });
    answer = await reply.json();
  } catch {
    answer = { detail: "The server cannot be reached.", isAway: true };
  }
  if (answer.html === undefined) {
    const willRetry = answer.isAway || reply.status === 429 || reply.status >= 500;
    saved.textContent = `Not saved. ${answer.detail}${willRetry ? " Trying again…" : ""}`;
    toast(saved.textContent);
    if (willRetry) timer = setTimeout(save, 5000);
    return { problem: answer.detail };
  }
  savedEdits = sentEdits;
  saved.textContent = edits === savedEdits ? "Saved." : "Saving…";
  for (const fresh of [...parse(answer.html).children]) {
    const region = document.getElementById(fresh.id);
    region.className = fresh.className;
    patch(region, fresh);
  }
  return answer;
}

function edited() {
  edits += 1;
  saved.textContent = "Saving…";
  clearTimeout(timer);
  timer = setTimeout(save, 500);
}

function insert(code) {
  const { value, selectionEnd: at } = writing;
  const [before, after] = [value.slice(0, at), value.slice(at)];
  writing.setRangeText(`${/(^|\n)$/.test(before) ? "" : "\n\n"}${code}${/^\n/.test(after) ? "" : "\n"}`, at, at, "end");
  edited();
}

// A list of hints or near misses always ends with an empty row.
function grow(row) {
  const list = row.parentElement;
  const count = list.querySelectorAll("[data-row]").length;
  if (row.nextElementSibling || count >= Number(list.dataset.rows)) return;
  const spare = row.cloneNode(true);
  spare.setAttribute("aria-label", row.getAttribute("aria-label").replace(/\d+/, count + 1));
  for (const field of spare.querySelectorAll("input, textarea")) field.value = "";
  list.append(spare);
}

form.addEventListener("focusin", ({ target }) => {
  if (target.matches("[data-markdown]")) writing = target;
});

form.addEventListener("input", ({ target }) => {
  if (target === upload) return;
  if (target.closest("[data-row]")) grow(target.closest("[data-row]"));
  edited();
});

form.addEventListener("click", ({ target }) => {
  const code = target.closest("[data-insert]")?.dataset.insert;
  if (!code) return;
  insert(code);
  writing.focus();
});

upload.addEventListener("change", async () => {
  const files = [...upload.files];
  upload.value = problem.textContent = "";
  for (const file of files) {
    const answer = file.size > LARGEST_FILE ? { problem: `${file.name} is too large. A file can be up to 10 MB. ${upload.dataset.shrinking}` } : await save(file);
    if (answer.note) problem.append(answer.note);
    if (answer.problem) problem.append(`${answer.problem} `);
    else for (const code of answer.codes) if (!writing.value.includes(code.slice(code.indexOf("](")))) insert(code);
  }
});

// A button leaves the page, so it waits until all is saved, and stays if that fails.
form.addEventListener("submit", async (event) => {
  if (isLeaving) return void (isLeaving = false);
  event.preventDefault();
  const { value } = event.submitter ?? {};
  do {
    if ((await save()).html === undefined) return;
  } while (edits !== savedEdits);
  if (!value) return;
  // The button itself may have been drawn again meanwhile.
  const button = Object.assign(document.createElement("button"), { name: "do", value, hidden: true });
  isLeaving = true;
  form.appendChild(button).click();
  button.remove();
});

// A page that is hidden may never run again, and only such a request outlives it.
function saveOnLeaving() {
  if (edits === savedEdits) return;
  const body = new FormData(form);
  body.delete("upload");
  fetch(form.getAttribute("action"), { method: "POST", body, keepalive: true, headers: { accept: "application/json" } }).catch(() => {});
}

addEventListener("pagehide", saveOnLeaving);
document.addEventListener("visibilitychange", () => document.hidden && saveOnLeaving());
addEventListener("beforeunload", (event) => edits !== savedEdits && event.preventDefault());
