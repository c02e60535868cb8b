// What the pieces do. Only a page whose board imports them loads it.

import { watchGlides } from "./glide.js";
import { watchGrids } from "./grids.js";

watchGlides();
watchGrids();
