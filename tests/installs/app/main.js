import * as crossmatch from "crossmatch";
import "crossmatch/embed";

import { runJobs, runWidgets } from "./tour.js";

globalThis.outcome = (async () => [await runJobs(crossmatch), await runWidgets(crossmatch)])();
