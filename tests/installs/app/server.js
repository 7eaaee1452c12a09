// What server rendering does: imports everything, where there is no document.

import * as crossmatch from "crossmatch";
import "crossmatch/embed";

import { runJobs } from "./tour.js";

console.log(JSON.stringify(await runJobs(crossmatch)));
