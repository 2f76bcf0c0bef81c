// Starts the page of the architecture view, and shows the node that the URL's fragment selects.

import { byId, counted } from "../dom.js";
import { parseFragment } from "../fragment.js";
import { followFragments, showInPanel } from "../history.js";
import { listenToKeys } from "../keyboard.js";
import { listenToPointer } from "../pointer.js";
import { SearchBox } from "../searchbox.js";
import { startPage } from "../start.js";
import { resourcesOf } from "./changes.js";
import { Directory } from "./directory.js";
import { showKey } from "./key.js";
import { addressView, diagramView, nodeView } from "./panel.js";
import { FixedPicture } from "./picture.js";
/** @import { Diagram } from "./types.js" */

startPage((/** @type {Diagram} */ diagram) => {
  for (const part of document.querySelectorAll(".dependencies-only")) part.toggleAttribute("hidden", true);
  byId("summary").textContent = counted(resourcesOf(diagram).length, "resource instance") + (diagram.base && ` · compared with ${diagram.base}`);
  byId("search").setAttribute("placeholder", "Search names, addresses, ranges and changes");
  showKey(diagram.key);

  const directory = new Directory(diagram);
  const picture = new FixedPicture(diagram);
  listenToPointer(picture);
  listenToKeys(picture, new SearchBox(directory));
  followFragments(() => {
    const address = parseFragment(location.hash)?.address;
    const found = address ? directory.nodesOf(address) : [];
    if (!address || found.length === 0) showInPanel(undefined, () => diagramView(diagram, address));
    else if (found.length === 1) showInPanel(diagram.nodes[found[0]].label, () => nodeView(diagram, found[0], address));
    else showInPanel(address, () => addressView(diagram, address, found));
    picture.select(found);
  });
  byId("stage").setAttribute("aria-busy", "false");
});
