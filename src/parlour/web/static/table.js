// What a match's page adds: it keeps the news in sight, and knows what the player can afford.

import { watchChat } from "./chat.js";
import { serverNow } from "./clock.js";
import { parse } from "./patch.js";
import { announce } from "./speech.js";

const MARGIN = 6;
const AWAY_MS = 120_000;
const region = document.querySelector("[data-live]");
const shown = new WeakMap();

// Scrolls no further than it must. Of something too tall for the screen, it shows the top.
function keepInSight() {
  const changed = [...region.querySelectorAll("[data-in-sight]")].filter((each) => shown.get(each) !== each.dataset.inSight);
  for (const each of changed) shown.set(each, each.dataset.inSight);
  if (!changed.length) return;
  const { top, bottom } = changed[0].getBoundingClientRect();
  const floor = innerHeight - (region.querySelector(".table-bar:not(.bare)")?.offsetHeight ?? 0);
  scrollBy(0, Math.min(top - MARGIN, Math.max(0, bottom + MARGIN - floor)));
}

region.addEventListener("parlour:update", keepInSight);
keepInSight();
watchChat(region);

// What was missed is old news once the player moves, and is read afresh when they come back to the tab.
const since = document.getElementById("since");
let hiddenAt = 0;
region.addEventListener("parlour:answer", ({ detail, target }) => detail.ok && target.closest(".board") && since.replaceChildren());
document.addEventListener("visibilitychange", async () => {
  if (document.hidden) return (hiddenAt = Date.now());
  if (!hiddenAt || Date.now() - hiddenAt < AWAY_MS) return;
  const html = await fetch(location.href, { headers: { accept: "text/html" } }).then((reply) => reply.text()).catch(() => "");
  since.replaceChildren(...(parse(html).querySelector("#since")?.childNodes ?? []));
});

// The offer of a bot, or of a claim, waits for its time, so that the table need not be drawn again for it.
setInterval(() => {
  const offer = region.querySelector("[data-shown-from]");
  if (!offer || offer.style.display || serverNow() < Date.parse(offer.dataset.shownFrom)) return;
  offer.style.display = "grid";
  announce(offer.innerText);
}, 500);

// The live region is drawn without a look at the player's chips, so the purse decides round it.
const purse = document.querySelector("[data-chips]");
const table = document.querySelector("[data-purse]");
if (purse && table) {
  new MutationObserver(() => {
    const chips = Number(purse.dataset.chips);
    const { stake, leastBet } = table.dataset;
    table.dataset.purse = chips >= stake ? "enough" : chips >= leastBet ? "short" : "empty";
  }).observe(purse, { childList: true });
}
