// Virtualized list: only the visible rows have DOM elements.

const rowHeight = 46;
// Browsers limit element heights to a few times this number of pixels.
const maxScrollHeight = 8e6;

function createBadge(unit) {
  if (unit.optional.undoesFix) return createElement("span", {className: "warning"}, "undoes a fix");
  if (needsFix(unit)) return createElement("span", {className: "warning"}, "needs-fix");
  if (getMark(unit)) return createElement("span", {className: "reviewed"}, getMark(unit).verdict);
  if (unit.optional.lapsed) return createElement("span", {className: "warning"}, "lapsed");
  return createElement("span", {className: "faint"}, formatCount(unit.lineCount, "line"));
}

const list = {
  element: getElement("list"),
  items: [],
  index: 0,

  get selectedUnit() {
    return this.items[this.index];
  },

  /** Row pixels per scrolled pixel; above 1 if the rows exceed `maxScrollHeight`. */
  get scrollRatio() {
    const [totalHeight, viewportHeight] =
      [this.items.length * rowHeight, this.element.clientHeight];
    return totalHeight > maxScrollHeight ?
      (totalHeight - viewportHeight) / (maxScrollHeight - viewportHeight) :
      1;
  },

  setItems(items, index) {
    this.items = items;
    getElement("rows").style.height = `${Math.min(maxScrollHeight, items.length * rowHeight)}px`;
    this.selectRow(index);
  },

  selectRow(index) {
    const {element, scrollRatio} = this;
    this.index = Math.max(0, Math.min(this.items.length - 1, index));
    const top = this.index * rowHeight;
    const minScrollTop = (top + rowHeight - element.clientHeight) / scrollRatio;
    element.scrollTop = Math.min(top / scrollRatio, Math.max(minScrollTop, element.scrollTop));
    this.renderRows();
    renderDetail(this.selectedUnit);
  },

  renderRows() {
    const {scrollTop, clientHeight} = this.element;
    const rowOffset = scrollTop * this.scrollRatio;
    const first = Math.floor(rowOffset / rowHeight);
    const visibleUnits = this.items.slice(first, first + Math.ceil(clientHeight / rowHeight) + 2);
    getElement("rows").replaceChildren(...visibleUnits.map((unit, offset) => {
      const index = first + offset;
      const row = createElement("div", {
        id: `row${index}`,
        className: "row",
        role: "option",
        ariaSelected: index === this.index,
        ariaPosInSet: index + 1,
        ariaSetSize: this.items.length,
        onclick: () => this.selectRow(index),
      },
        createElement("span", {className: "rank"}, `${unit.rank}`),
        createElement("span", {}, createElement("code", {}, unit.name),
          createElement(
            "span", {className: "faint"}, unit.file.path.split("/").slice(-2).join("/"))),
        createBadge(unit),
        createElement("small", {}, unit.reasons.map((reason) => reason.text).join("; ")));
      row.style.top = `${scrollTop + index * rowHeight - rowOffset}px`;
      return row;
    }));
    this.element.setAttribute("aria-activedescendant", `row${this.index}`);
  },
};
