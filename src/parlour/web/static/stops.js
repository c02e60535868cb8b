// Says why a page's socket was refused. If the page has stopped for good, the note stays and leads on.

import { toast } from "./speech.js";
import { _ } from "./words.js";

export function tellOf({ code, detail }) {
  const { root } = document.body.dataset;
  if (code === "bad_token") {
    // Another tab may have signed in since, and the page itself knows what to offer a stranger.
    toast(_("You have been signed out."), { text: _("Reload"), href: location.pathname + location.search });
  } else if (code === "removed" || (code === "no_spectators" && document.querySelector(".board ~ [data-may-leave], [data-screen]"))) {
    location.reload(); // This player has left, or this is the big screen: another page says so.
  } else if (code === "no_spectators") {
    toast(_("Every seat is taken, and this table has no spectators."), { text: _("All games"), href: `${root}/` });
  } else {
    toast(detail);
  }
}
