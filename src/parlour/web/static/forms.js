// Sends forms in order, each under a key of its own, and shows the server's answer.

import { refreshIfOffline } from "./live.js";
import { guardAgainstEcho, isQueued, watchPresses } from "./presses.js";
import { outlookOfMove, send } from "./sending.js";
import { announce, dismissToast, toast } from "./speech.js";

let queue = Promise.resolve();
const unanswered = new Set();

// Not `randomUUID`, which a page on plain HTTP lacks.
const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");
const isMove = (form) => (form.hasAttribute("data-send") ? form.getAttribute("data-send") === "move" : form.closest(".board"));

export function watchForms() {
  watchPresses();
  document.addEventListener("click", ({ target }) => {
    const id = target.closest("[data-copy]")?.dataset.copy;
    if (id) copy(document.getElementById(id));
  });
  document.addEventListener("submit", onSubmit);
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
  dismissToast();
  if (!fields.has("_key")) fields.set("_key", newKey());
  const typed = String(new URLSearchParams(new FormData(form)));
  const outlook = isMove(form) ? outlookOfMove(form) : () => "Reconnecting…";
  const endGuard = submitter?.name === "_move" ? guardAgainstEcho(submitter) : null;
  // The board itself shows that a move was overtaken, unless the move was made long before.
  const overtaken = isMove(form) ? ["stale", "game_over"] : ["stale"];
  queue = queue.then(async () => {
    const { ok, answer, wasDelayed } = await send(action, fields, outlook);
    endGuard?.(ok);
    if (ok && answer.location) return location.assign(answer.location);
    unanswered.delete(same);
    if (ok) {
      if (isUnchanged(form, typed)) form.reset();
      if (answer.message) announce(answer.message);
    } else if (!overtaken.includes(answer.code)) {
      toast(answer.detail, answer.link);
    } else if (wasDelayed) {
      toast("Your move arrived too late to count.");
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

// A page that comes back from the browser's history holds a used key, and old chips.
addEventListener("pageshow", (event) => event.persisted && location.reload());
