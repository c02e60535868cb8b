// The gallery has no match to change, so it shows the move that a piece sent.

import { toast } from "/static/parlour.js";

document.addEventListener("parlour:answer", ({ detail }) => detail.ok && toast(`It sends ${detail.sent}`));
