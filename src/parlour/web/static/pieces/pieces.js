// What the pieces do. Only a page whose board imports them loads it.

import { watchFocus } from "./focus.js";
import { watchGlides } from "./glide.js";
import { watchGrids } from "./grids.js";
import { watchMaps } from "./maps.js";

watchFocus();
watchGlides();
watchGrids();
watchMaps();
