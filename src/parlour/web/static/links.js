// A `data-patch` link changes the page in place, so that the keyboard keeps its place.

import { parse, patch } from "./patch.js";

export function watchLinks() {
  let turn = Promise.resolve();
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-patch]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // Quick presses wait their turn, and each then follows the link as the last one left it.
    turn = turn.then(() => follow(link.href)).catch(reportError);
  });
}

async function follow(href) {
  const reply = await fetch(href, { headers: { accept: "text/html" } }).catch(() => null);
  if (!reply?.ok) return location.assign(href);
  patch(document.getElementById("main"), parse(await reply.text()).getElementById("main"));
  history.replaceState(null, "", href);
}
