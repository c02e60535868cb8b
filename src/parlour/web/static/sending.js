// Posts a form until the server has answered, and meanwhile says truly what has become of it.

import { wallNow } from "./clock.js";
import { tryOnSocket } from "./live.js";
import { showConnection } from "./speech.js";
import { _ } from "./words.js";

const FIRST_PATIENCE = 8;
const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

// Gives null if no answer comes.
export async function sendOnce(action, body) {
  return (await tryOnSocket(action, body)) ?? post(action, body, FIRST_PATIENCE);
}

// `outlook()` gives what to say for as long as there is no answer.
export async function send(action, body, outlook) {
  const atOnce = await tryOnSocket(action, body);
  if (atOnce) return atOnce;
  let telling;
  const tell = () => showConnection(outlook(), "form");
  for (let pause = 0.25, patience = FIRST_PATIENCE; ; pause = Math.min(pause * 2, 2), patience = Math.min(patience * 2, 60)) {
    const outcome = await post(action, body, patience);
    if (outcome) {
      clearInterval(telling);
      showConnection("", "form");
      return { ...outcome, wasDelayed: telling !== undefined };
    }
    tell();
    telling ??= setInterval(tell, 200);
    await sleep(pause);
  }
}

// Call it as the move is made, since the board may go on to another question and another deadline.
export function outlookOfMove(form) {
  const deadline = Date.parse(form.closest("[data-deadline]")?.dataset.deadline);
  return () => {
    if (document.querySelector(".board[data-over]")) return "";
    // Only the server can say: if it was down itself, its clocks stood still.
    return wallNow() > deadline ? _("Reconnecting… Your move may be too late.") : _("Reconnecting… Your move is kept.");
  };
}

async function post(action, body, patience) {
  try {
    const reply = await fetch(action, {
      method: "POST",
      body,
      headers: { accept: "application/json" },
      // A request that hangs, as when a phone changes network, would hold up every later one.
      signal: AbortSignal.timeout(patience * 1000),
    });
    if ([502, 503, 504].includes(reply.status)) return null;
    const answer = await reply.json().catch((error) => {
      if (error instanceof SyntaxError) return { detail: _("The server answered {status}.", { status: reply.status }) };
      throw error;
    });
    return { ok: reply.ok, answer };
  } catch {
    // The server is away, and may or may not have the move: the key makes another try safe.
    return null;
  }
}
