const MIN_SCALE = 0.01;
const MAX_SCALE = 3;
/** A small tree is not blown up to fill a large window. */
const MAX_FIT_SCALE = 1.25;
/** Below this, the text in a box cannot be read. */
const READABLE_SCALE = 0.7;
const CLICK_SLOP_PX = 4;
const WHEEL_PX_PER_DOUBLING = 400;

export interface Area {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Pans and zooms a drawing inside a frame: by dragging, with the wheel, and by pinching. */
export class Viewport {
  readonly #frame: HTMLElement;
  readonly #drawing: HTMLElement;
  readonly #pointers = new Map<number, PointerEvent>();
  #x = 0;
  #y = 0;
  #scale = 1;
  #draggedPx = 0;

  /** `onSteer` hears that the user has moved the view. */
  constructor(frame: HTMLElement, drawing: HTMLElement, onSteer: () => void) {
    this.#frame = frame;
    this.#drawing = drawing;
    frame.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.#pointers.set(event.pointerId, event);
      this.#draggedPx = 0;
    });
    addEventListener("pointermove", (event) => this.#drag(event) && onSteer());
    for (const end of ["pointerup", "pointercancel"] as const) {
      addEventListener(end, ({ pointerId }) => this.#pointers.delete(pointerId));
    }
    // The end of a drag is not a click on whatever lies under it.
    frame.addEventListener("click", (event) => this.#draggedPx > CLICK_SLOP_PX && event.stopPropagation(), true);
    frame.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(2 ** (-event.deltaY / WHEEL_PX_PER_DOUBLING), event);
      onSteer();
    });
  }

  /** Zooms about a pointer, or about the middle. */
  zoom(factor: number, about?: MouseEvent): void {
    const { left, top, width, height } = this.#frame.getBoundingClientRect();
    const [x, y] = about ? [about.clientX - left, about.clientY - top] : [width / 2, height / 2];
    const scale = Math.min(Math.max(this.#scale * factor, MIN_SCALE), MAX_SCALE);
    const ratio = scale / this.#scale;
    this.#place(x - (x - this.#x) * ratio, y - (y - this.#y) * ratio, scale);
  }

  fit(area: Area): void {
    const { clientWidth, clientHeight } = this.#frame;
    this.#centre(area, Math.min(clientWidth / area.width, clientHeight / area.height, MAX_FIT_SCALE));
  }

  /** Leaves the view alone if the area can already be read in it. */
  bringIntoView(area: Area): void {
    const { clientWidth, clientHeight } = this.#frame;
    const scale = this.#scale;
    const [left, top] = [this.#x + area.x * scale, this.#y + area.y * scale];
    const isInside =
      left >= 0 && top >= 0 && left + area.width * scale <= clientWidth && top + area.height * scale <= clientHeight;
    if (!isInside || scale < READABLE_SCALE) this.#centre(area, Math.max(scale, READABLE_SCALE));
  }

  /** Keeps something still on the screen that a new layout has moved. */
  hold(before: Area, after: Area): void {
    const scale = this.#scale;
    this.#place(this.#x + (before.x - after.x) * scale, this.#y + (before.y - after.y) * scale, scale);
  }

  /** Centres an area, as far as that leaves no empty margin beside a drawing that overflows. */
  #centre({ x, y, width, height }: Area, scale: number): void {
    const offset = (middle: number, frameSize: number, drawingSize: number): number => {
      const spare = frameSize - drawingSize * scale;
      return spare >= 0 ? spare / 2 : Math.min(Math.max(frameSize / 2 - middle * scale, spare), 0);
    };
    this.#place(
      offset(x + width / 2, this.#frame.clientWidth, this.#drawing.offsetWidth),
      offset(y + height / 2, this.#frame.clientHeight, this.#drawing.offsetHeight),
      scale,
    );
  }

  /** Whether the view has really been moved. */
  #drag(event: PointerEvent): boolean {
    const before = this.#pointers.get(event.pointerId);
    if (before === undefined) return false;
    this.#pointers.set(event.pointerId, event);
    const [dx, dy] = [event.clientX - before.clientX, event.clientY - before.clientY];
    this.#draggedPx += Math.hypot(dx, dy);
    const other = [...this.#pointers.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    if (other) {
      const gap = ({ clientX, clientY }: PointerEvent): number =>
        Math.hypot(clientX - other.clientX, clientY - other.clientY) || 1;
      this.zoom(gap(event) / gap(before), other);
    } else {
      this.#place(this.#x + dx, this.#y + dy, this.#scale);
    }
    return this.#draggedPx > CLICK_SLOP_PX;
  }

  #place(x: number, y: number, scale: number): void {
    [this.#x, this.#y, this.#scale] = [x, y, scale];
    this.#drawing.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  }
}
