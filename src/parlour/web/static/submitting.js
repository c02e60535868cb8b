// Sends forms and moves in order, each under a key of its own, and shows the server's answer.

import { refreshIfOffline } from "./live.js";
import { guardAgainstEcho, isQueued, mayRepeat } from "./presses.js";
import { outlookOfMove, send, sendOnce } from "./sending.js";
import { announce, dismissToast, toast } from "./speech.js";
import { _ } from "./words.js";

const OVERTAKEN = ["stale", "late", "game_over"];

let queue = Promise.resolve();
const unanswered = new Map(); // From what is being sent to its form.

// Not `randomUUID`, which a page on plain HTTP lacks.
const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");
const actionOf = (form, button) => button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.pathname;

export const isMove = (form) => (form.hasAttribute("data-send") ? form.getAttribute("data-send") === "move" : form.closest(".board"));
export const isBeingSent = (form) => [...unanswered.values()].includes(form);

// For a board's own script. It gives `ok`, and with a refusal its `code` and `detail`.
export async function sendMove(move, { queue: isForAnyQuestion = false, quiet = false } = {}) {
  const form = document.querySelector('.board > form[data-send="move"]');
  if (!form || form.closest("[data-frozen]")) return { ok: false, code: "not_your_seat", detail: _("No move can be made from this page.") };
  const fields = new URLSearchParams({ _move: JSON.stringify(move) });
  if (!isForAnyQuestion) fields.set("_seq", form.elements._seq.value);
  const { ok, code, detail } = await inTurn(form, actionOf(form), fields, { quiet });
  return ok ? { ok } : { ok, code, detail };
}

// Gives the answer, or nothing if there is none. What the clock sends is tried only once.
export async function submit(form, button, { isByTheClock = false } = {}) {
  if (form.closest("[data-frozen]")) return undefined;
  const action = actionOf(form, button);
  const fields = new URLSearchParams(new FormData(form, button));
  const seq = form.closest("[data-seq]")?.dataset.seq;
  if (isQueued(form, button)) fields.delete("_seq");
  else if (isMove(form) && seq && !fields.has("_seq")) fields.set("_seq", seq);

  // A form is cleared once it is accepted, so sending it again before then is an accident.
  const isWholeMove = button?.name === "_move";
  const same = isWholeMove && mayRepeat(form, button) ? Symbol() : `${action} ${fields}`;
  if (unanswered.has(same)) return undefined;
  unanswered.set(same, form);
  const typed = entriesOf(form);
  const endGuard = isWholeMove ? guardAgainstEcho(button) : null;

  function onAnswer(answer) {
    endGuard?.(answer?.ok);
    if (answer?.ok && answer.location) return; // The page is about to go.
    unanswered.delete(same);
    // Whoever has gone on typing keeps their text, unless its time is up.
    if (answer?.ok && (isByTheClock || entriesOf(form) === typed)) form.reset();
  }
  return inTurn(form, action, fields, { once: isByTheClock, onAnswer });
}

function inTurn(form, action, fields, { quiet, once, onAnswer }) {
  dismissToast();
  if (!fields.has("_key")) fields.set("_key", newKey());
  const outlook = isMove(form) ? outlookOfMove(form) : () => _("Reconnecting…");
  const answered = queue.then(async () => {
    const outcome = await (once ? sendOnce(action, fields) : send(action, fields, outlook));
    const answer = outcome && { ...outcome.answer, ok: outcome.ok };
    onAnswer?.(answer);
    if (!answer) return undefined;
    if (answer.ok && answer.location) return location.assign(answer.location);
    // Queued presses run on past the end of a game, which is plain to see.
    const ranOn = answer.code === "game_over" && isMove(form) && !fields.has("_seq") && !outcome.wasDelayed;
    if (!quiet && !ranOn) tell(answer, outcome.wasDelayed && isMove(form));
    await refreshIfOffline();
    form.dispatchEvent(new CustomEvent("parlour:answer", { detail: answer, bubbles: true }));
    return answer;
  });
  queue = answered.catch(() => {}); // Its caller hears of a failure, and the next goes all the same.
  return answered;
}

function tell({ ok, code, message, detail, link }, wasDelayed) {
  if (ok) return message && announce(message);
  if (wasDelayed && OVERTAKEN.includes(code)) return toast(_("Your move arrived too late to count."));
  return toast(detail, link);
}

function entriesOf(form) {
  const fields = new URLSearchParams(new FormData(form));
  fields.delete("_seq");
  return String(fields);
}
