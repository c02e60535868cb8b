// Sends what has been typed or drawn just before its time runs out. The server takes nothing late.

import { requestFor, typeOfMove } from "./asked.js";
import { slowestRoundTrip, wallNow } from "./clock.js";
import { changedIn, movesForms } from "./half_made.js";
import { isQueued } from "./presses.js";
import { toast } from "./speech.js";
import { isBeingSent, submit } from "./submitting.js";
import { _ } from "./words.js";

const [LEAST_LEAD, MOST_LEAD] = [1000, 4000];
const HIDDEN_TICK = 1000; // A page that is out of sight has its timers slowed to this.

const tried = new Set(); // The requests for which something has gone, or is going.
const lastTouched = new WeakMap();

export function handInOnTime() {
  document.addEventListener("input", ({ target }) => target.form && lastTouched.set(target.form, performance.now()));
  setInterval(() => document.getElementById("parlour-asked") && handInWhatIsDue(), 100);
}

function handInWhatIsDue() {
  const lead = Math.min(LEAST_LEAD + 1.5 * slowestRoundTrip(), MOST_LEAD) + (document.hidden ? HIDDEN_TICK : 0);
  // A request takes one answer, so the form that was used last goes first.
  const forms = movesForms().sort((one, other) => (lastTouched.get(other) ?? 0) - (lastTouched.get(one) ?? 0));
  for (const form of forms) {
    const request = requestFor(form);
    // Not `serverNow`, which stands still without a socket, while the server's clock may not.
    const left = Date.parse(request?.deadline) - wallNow();
    if (left > 0 && left <= lead && isToBeHandedIn(form, request) && !isBeingSent(form)) handIn(form, `${request.moves} ${request.deadline}`);
  }
}

function isToBeHandedIn(form, request) {
  const [wish, changed] = [form.getAttribute("data-hand-in"), changedIn(form)];
  if (wish) return wish === "yes" && changed.length > 0;
  const needsThought = isQueued(form) || form.matches("[data-confirm], :has([data-confirm])");
  const isWritten = changed.some(({ type }) => ["text", "textarea", "search"].includes(type));
  return isWritten && !needsThought && request.written.includes(typeOfMove(form));
}

async function handIn(form, request) {
  if (tried.has(request)) return;
  tried.add(request);
  const answer = await submit(form, null, { isByTheClock: true });
  // A server that is down gives the time back, so nothing is left waiting to be sent for it.
  if (!answer) tried.delete(request);
  else if (answer.ok) toast(_("Time was up, so what you had was handed in."));
}
