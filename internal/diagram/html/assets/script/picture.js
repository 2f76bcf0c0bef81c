// The picture as a whole: its folds, its layout, and what is lit.

import { byId, counted } from "./dom.js";
import { drawScene, togglePoint } from "./draw.js";
import { defaultFragment } from "./fragment.js";
import { goTo } from "./history.js";
import { Layout } from "./layout.js";
import { showNotes } from "./legend.js";
import { Lighting } from "./lighting.js";
import { sceneOf } from "./scene.js";
import { Viewport } from "./viewport.js";
/** @import { Model } from "./model.js" */
/** @import { Answer, Drawing, Placed, Rect, Scene, Selection } from "./types.js" */

const LABEL_SIZE = 14;

export class Picture {
  viewport = new Viewport(LABEL_SIZE);
  #layout = new Layout();
  #model;
  #drawing;
  #lighting;
  #folded;
  /** @type {(ReturnType<typeof drawScene> & { scene: Scene, folded: boolean[] }) | undefined} */
  #drawn;
  /** @type {Selection | undefined} */
  #selection;
  /** @type {Answer | undefined} */
  #answer;

  /**
   * @param {Model} model
   * @param {Drawing} drawing
   */
  constructor(model, drawing) {
    this.#model = model;
    this.#drawing = drawing;
    this.#lighting = new Lighting(model, drawing);
    this.#folded = drawing.groups.map((group) => group.folded);
    void this.#redraw();
  }

  /** The shapes that are drawn now. */
  get placed() {
    return this.#drawn?.placed ?? [];
  }

  /** @param {number} group */
  toggle(group) {
    this.#folded[group] = !this.#folded[group];
    void this.#redraw(group);
  }

  /** @param {boolean} folded */
  foldAll(folded) {
    this.#folded.fill(folded);
    void this.#redraw();
  }

  /** @param {Placed} shape */
  pick({ address }) {
    const target = this.#model.lookUp(address);
    if (target) goTo(defaultFragment(this.#model, target));
  }

  /**
   * Marks a selection and lights its answer. It opens the modules around the selection.
   * @param {Selection} [selection]
   * @param {Answer} [answer]
   */
  select(selection, answer) {
    this.#selection = selection;
    this.#answer = answer;
    if (this.placed.length > 0) byId("trouble").textContent = "";
    const hiding = selection ? this.#lighting.groupsAround(selection).filter((g) => this.#folded[g]) : [];
    for (const group of hiding) this.#folded[group] = false;
    if (hiding.length > 0) void this.#redraw(Math.min(...hiding), true);
    else this.viewport.showAnswer(this.#light());
  }

  /**
   * Gives a shape the keyboard's focus.
   * @param {number} at its position in the scene
   */
  focus(at) {
    this.#drawn?.shapes.attr("tabindex", (s) => (s.at === at ? 0 : -1)).nodes()[at]?.focus({ preventScroll: true });
  }

  /**
   * @param {number} [steady] the group that stays where it is; without one, the view starts afresh
   * @param {boolean} [reveal] whether then to move on to what is lit
   */
  async #redraw(steady, reveal = !this.#drawn) {
    const stage = byId("stage");
    const scene = sceneOf(this.#drawing, this.#folded);
    stage.setAttribute("aria-busy", "true");
    try {
      const arrangement = await this.#layout.arrange(scene);
      const focused = document.activeElement?.getAttribute("data-address");
      const before = this.#buttonOf(steady);
      this.#drawn = { ...drawScene(this.#drawing, scene, arrangement), scene, folded: [...this.#folded] };
      this.#drawn.shapes.attr("tabindex", (s) => (s.at === 0 ? 0 : -1));
      if (focused) this.focus(Math.max(0, scene.shapes.findIndex((s) => s.address === focused)));
      showNotes(this.#drawing, scene);
      this.viewport.setContent(arrangement);
      this.#frame(before, this.#buttonOf(steady));
      if (reveal) this.viewport.showAnswer(this.#light());
      else this.viewport.follow(this.#light());
      byId("trouble").textContent = scene.shapes.length === 0 ? "There is nothing to draw." : "";
    } catch (error) {
      byId("trouble").textContent = failureText(scene, error);
      // The picture that was there stays, so its folds do too.
      if (this.#drawn) this.#folded = [...this.#drawn.folded];
      this.#light();
    }
    stage.setAttribute("aria-busy", "false");
  }

  /**
   * Sets the view of a new layout, given where the steady group's button was and is.
   * @param {Rect} [before]
   * @param {Rect} [after]
   */
  #frame(before, after) {
    if (!before || !after) return this.viewport.introduce(this.placed.filter((s) => s.role !== "open"));
    this.viewport.keepPlace(before, after);
    // A double click can fold a module whose button is out of sight.
    this.viewport.reveal(after);
  }

  /**
   * Returns where the button of a group is, or that of the folded group that hides it.
   * @param {number} [group]
   */
  #buttonOf(group) {
    return this.#drawn && group !== undefined ? togglePoint(this.placed[this.#drawn.scene.shapeOfGroup[group]]) : undefined;
  }

  /** Returns the shapes that are selected, then those that are lit, the surest first. */
  #light() {
    if (!this.#drawn) return [];
    const { scene, shapes, links } = this.#drawn;
    const selected = new Set(this.#selection && this.#lighting.shapesOf(scene, this.#selection));
    const lit = this.#lighting.certainties(scene, this.#answer ?? []);
    const on = new Set([...selected, ...lit.keys()]);
    shapes.classed("selected", (s) => selected.has(s.at)).attr("aria-current", (s) => selected.has(s.at) || null).attr("data-lit", (s) => lit.get(s.at) ?? null);
    shapes.attr("aria-label", (s) => (lit.has(s.at) ? `${s.address}, ${lit.get(s.at)} result` : s.address));
    links.classed("on", ({ from, to }) => (this.#answer ? on.has(from) && on.has(to) : on.has(from) || on.has(to))).filter(".on").raise();
    byId("picture").classList.toggle("answering", this.#answer !== undefined);
    return [...on].map((at) => this.placed[at]);
  }
}

/**
 * @param {Scene} scene
 * @param {unknown} error
 */
function failureText({ shapes, links }, error) {
  const size = `${counted(shapes.length, "shape")} and ${counted(links.length, "arrow")}`;
  const why = error instanceof Error ? error.message : error;
  return `Cannot lay out ${size}: ${why}. Open fewer modules, or write the page with --focus. Search and answers still work.`;
}
