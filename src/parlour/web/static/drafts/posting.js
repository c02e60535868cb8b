// Posts an editor's form until the server has answered. The server makes a repeat harmless.

import { _ } from "../words.js";

export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

// `body()` is called for each try. `onDelay(reason)` is called after each one that failed.
export async function post(address, body, patience, onDelay) {
  for (let pause = 0.5; ; pause = Math.min(pause * 2, 4)) {
    let reason = _("The server cannot be reached.");
    try {
      const signal = AbortSignal.timeout(patience * 1000);
      const reply = await fetch(address, { method: "POST", body: body(), signal, headers: { accept: "application/json" } });
      const isJson = reply.headers.get("content-type")?.includes("json");
      const answer = isJson ? await reply.json() : { detail: _("The server answered {status}.", { status: reply.status }) };
      if (![429, 502, 503, 504].includes(reply.status)) return { ok: reply.ok && isJson, answer };
      reason = answer.detail;
    } catch {
      // The request may or may not have arrived.
    }
    onDelay(reason);
    await sleep(pause);
  }
}
