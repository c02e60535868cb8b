// Sends forms in order, and sends each again under the same key until the server has answered.

import { refreshIfOffline } from "./live.js";
import { announce, showConnection, toast } from "./speech.js";

let queue = Promise.resolve();
const unanswered = new Set();

const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
// Not `randomUUID`, which a page on plain HTTP lacks.
const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");
const isQueued = (...elements) => elements.some((each) => each?.hasAttribute("data-queue"));
const isMove = (form) => (form.hasAttribute("data-send") ? form.getAttribute("data-send") === "move" : form.closest(".board"));

export function watchForms() {
  document.addEventListener("click", onClick, true);
  document.addEventListener("submit", onSubmit);
}

function onClick(event) {
  const control = event.target.closest("button, a");
  if (!control) return;
  const isBlocked = control.getAttribute("aria-disabled") === "true";
  // The next question, or another control, may already lie under the second half of a double click.
  const isEcho = event.detail > 1 && (control.type === "submit" || control.href) && control.closest("[data-live]") && !isQueued(control, control.form);
  if (isBlocked || isEcho) {
    event.preventDefault();
    event.stopPropagation();
    if (isBlocked && control.dataset.why) toast(control.dataset.why);
  } else if (control.dataset.copy) {
    copy(document.getElementById(control.dataset.copy));
  }
}

async function copy(input) {
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    toast("Copied.");
  } catch {
    toast(document.execCommand("copy") ? "Copied." : "It is selected: copy it from here.");
  }
}

function onSubmit(event) {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || !(form.hasAttribute("data-send") || isMove(form))) return;
  event.preventDefault();
  if (form.closest("[data-frozen]")) return;
  const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.pathname;
  const fields = new URLSearchParams(new FormData(form, submitter));
  const seq = form.closest("[data-seq]")?.dataset.seq;
  if (isQueued(form, submitter)) fields.delete("_seq");
  else if (isMove(form) && seq && !fields.has("_seq")) fields.set("_seq", seq);

  const same = `${action} ${fields}`;
  if (unanswered.has(same)) return;
  unanswered.add(same);
  if (!fields.has("_key")) fields.set("_key", newKey());
  const typed = String(new URLSearchParams(new FormData(form)));
  // The board itself shows that a move was overtaken, and a note would cover "Play again".
  const quiet = isMove(form) ? ["stale", "game_over"] : ["stale"];
  queue = queue.then(async () => {
    const { ok, answer } = await send(action, fields);
    if (ok && answer.location) return location.assign(answer.location);
    unanswered.delete(same);
    if (ok) {
      if (isUnchanged(form, typed)) form.reset();
      if (answer.message) announce(answer.message);
    } else if (!quiet.includes(answer.code)) {
      toast(answer.detail);
    }
    await refreshIfOffline();
    form.dispatchEvent(new CustomEvent("parlour:answer", { detail: { ok, ...answer }, bubbles: true }));
  }).catch(reportError);
}

// Whoever has gone on typing keeps their text.
function isUnchanged(form, typed) {
  const [now, then] = [new URLSearchParams(new FormData(form)), new URLSearchParams(typed)];
  for (const fields of [now, then]) fields.delete("_seq");
  return String(now) === String(then);
}

async function send(action, body) {
  for (let pause = 0.25, patience = 8; ; pause = Math.min(pause * 2, 2), patience = Math.min(patience * 2, 60)) {
    try {
      const reply = await fetch(action, {
        method: "POST",
        body,
        headers: { accept: "application/json" },
        // A request that hangs, as when a phone changes network, would hold up every later one.
        signal: AbortSignal.timeout(patience * 1000),
      });
      if (![502, 503, 504].includes(reply.status)) {
        const answer = await reply.json().catch((error) => {
          if (error instanceof SyntaxError) return { detail: `The server answered ${reply.status}.` };
          throw error;
        });
        if (pause > 0.25) showConnection("");
        return { ok: reply.ok, answer };
      }
    } catch {
      // The server is away, and may or may not have the move: the key makes another try safe.
    }
    showConnection("Reconnecting… Your move is kept.");
    await sleep(pause);
  }
}

// A page that comes back from the browser's history holds a used key, and old chips.
addEventListener("pageshow", (event) => event.persisted && location.reload());
