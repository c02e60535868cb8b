// The page's one script. Boards need none of their own; one that has one may import from here.

import { watchChoices } from "./choices.js";
import { startClocks } from "./clock.js";
import { watchConfirmations } from "./confirming.js";
import { watchForms } from "./forms.js";
import { keepHalfMade } from "./half_made.js";
import { handInOnTime } from "./handing_in.js";
import { watchKeys } from "./keys.js";
import { watchLinks } from "./links.js";
import { goLive } from "./live.js";
import { watchTurns } from "./sound.js";

export { serverNow } from "./clock.js";
export { announce, toast } from "./speech.js";
export { sendMove } from "./submitting.js";

startClocks();
watchChoices();
watchConfirmations();
watchForms();
watchKeys();
watchLinks();
watchTurns();
keepHalfMade();
handInOnTime();
for (const region of document.querySelectorAll("[data-live]")) goLive(region);
