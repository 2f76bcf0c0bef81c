// The side panel: the selection, the question asked of it, and the answer.

import { argumentsView } from "./arguments.js";
import { causesMet, scopeNotes } from "./caveats.js";
import { diagnosticsCaveat } from "./diagnostics.js";
import { closeLink, counted, element, wrappable } from "./dom.js";
import { fragmentFor } from "./fragment.js";
import { showInPanel } from "./history.js";
import { hasInstances, nounOf } from "./kinds.js";
import { objectLink } from "./links.js";
import { overview } from "./overview.js";
import { resultsView } from "./results.js";
/** @import { Model } from "./model.js" */
/** @import { Answer, Diagnostic, Question, Selection } from "./types.js" */

const INCOMPLETE = "Answers are incomplete.";

export class Panel {
  #model;
  #diagnostics;

  /**
   * @param {Model} model
   * @param {Diagnostic[]} diagnostics
   */
  constructor(model, diagnostics) {
    this.#model = model;
    this.#diagnostics = diagnostics;
  }

  /** @param {string} [unknown] an address that was asked for and is not there */
  showOverview(unknown) {
    showInPanel(undefined, () => [
      unknown && element("p", { class: "caveat", role: "alert" }, element("code", {}, unknown), " is not an address on this page. Search for it to find the nearest."),
      diagnosticsCaveat(this.#diagnostics, INCOMPLETE),
      ...overview(this.#model, this.#diagnostics),
    ]);
  }

  /**
   * @param {Selection} selection
   * @param {Question} question
   * @param {Answer} [answer] for impact and deps
   */
  show(selection, question, answer) {
    showInPanel(`${selection.printed ?? selection.address} · ${this.#tabsOf(selection)[question]}`, () => [
      this.#header(selection, question),
      diagnosticsCaveat(this.#diagnostics, INCOMPLETE, causesMet(this.#model, this.#diagnostics, selection, answer)),
      ...scopeNotes(this.#model, selection, question),
      ...(question !== "show" && answer ? resultsView(this.#model, answer, question) : argumentsView(this.#model, selection)),
    ]);
  }

  /** @param {Selection} selection */
  #tabsOf({ object, steps }) {
    return { show: hasInstances(this.#model.objects[object]) && steps.length === 0 ? "Arguments" : "Details", impact: "Reaches", deps: "Reads" };
  }

  /**
   * @param {Selection} selection
   * @param {Question} question
   */
  #header(selection, question) {
    const { address, object, node, meant } = selection;
    const row = this.#model.objects[object];
    const counts = meant.map((o) => this.#model.objects[o].instances);
    const instances = counts.some((n) => n < 0) ? "instances unknown" : counted(counts.reduce((sum, n) => sum + n), "instance");
    const facts = [nounOf(row), hasInstances(row) && instances, row.opaque && "module not on disk", this.#model.placeOf(object, node)];
    const tab = (/** @type {Question} */ asks) =>
      element("a", { id: `ask-${asks}`, href: fragmentFor(asks, address), "aria-current": String(asks === question) }, this.#tabsOf(selection)[asks]);
    return element(
      "header",
      {},
      closeLink(),
      element("h2", {}, ...this.#title(selection)),
      element("p", { class: "quiet" }, facts.filter(Boolean).join(" · ")),
      element("nav", { "aria-label": "Question" }, tab("show"), tab("impact"), tab("deps")),
    );
  }

  /** @param {Selection} selection */
  #title({ address, object, printed }) {
    if (!printed) return [wrappable(address)];
    const link = objectLink(this.#model, object);
    const path = printed.slice(this.#model.addresses[object].length);
    return path ? [link, wrappable(path)] : [...link.childNodes];
  }
}
