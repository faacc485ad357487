// The list of lessons.

import { showLessons } from "./lessons.js";
import { whenShown } from "./page.js";

whenShown(showLessons);
