// Keeps the lobby's lists fresh while the page can be seen.

import { parse, patch } from "./patch.js";

const EVERY_MS = 3000;
const region = document.querySelector("[data-lobby]");
let isAsking = false;
let pressedAt = -Infinity;

async function refresh() {
  if (document.hidden || isAsking) return;
  isAsking = true;
  try {
    const reply = await fetch(region.dataset.lobby, { signal: AbortSignal.timeout(10_000) });
    const html = await reply.text();
    // Rows must not move under a finger that is on its way up.
    if (reply.ok && performance.now() - pressedAt > 700) patch(region, parse(html));
  } catch {
    // The server is away. The lists stay as they are until it answers.
  } finally {
    isAsking = false;
  }
}

if (region) {
  addEventListener("pointerdown", () => (pressedAt = performance.now()), true);
  document.addEventListener("visibilitychange", refresh);
  setInterval(refresh, EVERY_MS);
}
