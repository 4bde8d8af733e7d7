// Starts the page, and keeps the reader's place for when they come back to it.

import { listenForPicks, paintCard } from "./cards.js";
import { listenToControls, paintControls } from "./controls.js";
import { listenForGestures } from "./gestures.js";
import { paintPicture } from "./picture.js";
import { change, onChange, state } from "./state.js";
import { listenForStrings, paintTrial } from "./trial.js";
import { fit, followResizing, moveTo, view } from "./viewport.js";

/**
 * A reload may be of a newer file, so only going back or forward restores the place.
 * @returns {{state: typeof state, view: typeof view} | null}
 */
function keptPlace() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  return visit?.type === "back_forward" ? JSON.parse(sessionStorage[location.href] ?? null) : null;
}

listenToControls();
listenForGestures();
listenForPicks();
listenForStrings();
// The tools come first, as they set the room for the picture.
for (const painter of [paintControls, paintCard, paintPicture, paintTrial]) onChange(painter);
addEventListener("pagehide", () => {
  sessionStorage[location.href] = JSON.stringify({ state, view });
});

const kept = keptPlace();
change(kept?.state ?? {});
if (kept) moveTo(kept.view);
else fit("opening");
followResizing();
