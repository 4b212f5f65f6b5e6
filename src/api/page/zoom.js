// The scale of the picture. The layout is made for the width that a scale leaves, so zooming out puts
// more networks in each row, and the picture never has to be scrolled sideways.

import { byId } from "./element.js";

const STEPS = [0.25, 0.35, 0.5, 0.7, 1, 1.4, 2];
/** The pixels around the picture, and the narrowest layout that the server makes. */
const [PADDING, MIN_WIDTH] = [32, 240];
/** Layouts are asked for in steps of this many pixels, so that a small resize needs no new one. */
const WIDTH_STEP = 8;

export class Zoom {
  #scale = 1;
  /** Whether the whole picture is to be in view. */
  #fits = false;
  #size = { width: 0, height: 0 };

  /** `onChange` is called when the picture needs another layout. */
  constructor(onChange) {
    const choose = (scale, fits = false) => {
      [this.#scale, this.#fits] = [scale, fits];
      this.apply(this.#size);
      onChange();
    };
    byId("zoom-out").addEventListener("click", () => choose(STEPS.findLast((it) => it < this.#scale) ?? this.#scale));
    byId("zoom-in").addEventListener("click", () => choose(STEPS.find((it) => it > this.#scale) ?? this.#scale));
    byId("zoom-reset").addEventListener("click", () => choose(1));
    byId("zoom-fit").addEventListener("click", () => {
      // The picture covers about the same area in any layout.
      const { width, height } = room();
      choose(Math.max(0.05, Math.min(1, 0.9 * Math.sqrt((width * height) / (this.#size.width * this.#size.height)))), true);
    });
    new ResizeObserver(onChange).observe(byId("view"));
  }

  get layoutWidth() {
    return Math.max(MIN_WIDTH, Math.floor(room().width / this.#scale / WIDTH_STEP) * WIDTH_STEP);
  }

  reset() {
    [this.#scale, this.#fits] = [1, false];
  }

  /** Scales a picture of this size. */
  apply({ width, height }) {
    this.#size = { width, height };
    const scale = this.#fits ? Math.min(this.#scale, room().width / width, room().height / height) : this.#scale;
    byId("picture").style.zoom = scale;
    byId("zoom-reset").textContent = `${Math.round(scale * 100)}%`;
  }
}

function room() {
  const { clientWidth, clientHeight } = byId("canvas");
  return { width: clientWidth - PADDING, height: clientHeight - PADDING };
}
