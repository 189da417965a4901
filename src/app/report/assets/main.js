// Binds the controls and keyboard shortcuts to the list.

const minBudget = 10;
const maxBudget = Math.max(10 * minBudget, computeSum(files, (file) => file.lines));
let directory = "";
let budget = data.budget || Infinity;

// The slider is logarithmic; 100 percent disables the budget.
const convertPercentToBudget = (percent) => percent >= 100 ?
  Infinity :
  +(minBudget * (maxBudget / minBudget) ** (percent / 100)).toPrecision(2);
const convertBudgetToPercent = (lines) =>
  Math.min(99, (100 * Math.log(lines / minBudget)) / Math.log(maxBudget / minBudget));

function refreshList(index = 0) {
  const filters = {directory};
  for (const id of ["search", "language", "topic", "state"]) filters[id] = getElement(id).value;
  const items = selectUnits(filters, budget);
  const limit = budget === Infinity ? "none" : formatCount(budget, "line");
  getElement("budget").ariaValueText = limit;
  getElement("count").textContent = `${limit}: ${formatCount(items.length, unitNoun)}, ` +
    `${formatRiskPercent(computeSum(items, (unit) => unit.score))} of the risk`;
  list.setItems(items, index);
}

function refreshAll(index) {
  const marked = units.filter(getMark);
  const covered = computeSum(marked, (unit) => unit.score);
  getElement("covered").value = covered / (data.risk || 1);
  getElement("progress").textContent =
    `${marked.length.toLocaleString("en")} reviewed, ${formatRiskPercent(covered)} of the risk`;
  Object.assign(getElement("export"), {
    hidden: localMarks.byKey.size === 0,
    textContent: `Export ${formatCount(localMarks.byKey.size, "mark")}`,
    href: "data:application/jsonl," + encodeURIComponent(localMarks.toJsonLines()),
  });
  renderMap(directory, openPath);
  refreshList(index);
}

function openPath(path) {
  directory = path;
  refreshAll(0);
  getElement("breadcrumbs").lastChild.focus();
}

function markSelectedUnit(verdict) {
  localMarks.setMark(list.selectedUnit, verdict, getElement("note").value);
  refreshAll(list.index);
  list.element.focus();
}

function handleKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const {target, key} = event;
  const pageRowCount = Math.floor(list.element.clientHeight / rowHeight);
  const makeMoveHandler = (rows) => () => list.selectRow(list.index + rows);
  const focusList = () => list.element.focus();
  const keyHandlers = {Escape: focusList};
  if (target.id === "search") Object.assign(keyHandlers, {Enter: focusList, ArrowDown: focusList});
  if (target.id === "note") keyHandlers.Enter = () => markSelectedUnit(getElement("verdict").value);
  if (!target.matches("input, select")) {
    Object.assign(keyHandlers, {
      j: makeMoveHandler(1),
      k: makeMoveHandler(-1),
      "/": () => getElement("search").select(),
      m: () => getElement("note").focus()
    });
  }
  if (target === list.element || target === document.body) {
    Object.assign(keyHandlers, {
      ArrowDown: makeMoveHandler(1),
      ArrowUp: makeMoveHandler(-1),
      PageDown: makeMoveHandler(pageRowCount),
      PageUp: makeMoveHandler(-pageRowCount),
      Home: makeMoveHandler(-Infinity),
      End: makeMoveHandler(Infinity)
    });
  }
  if (!keyHandlers[key]) return;
  event.preventDefault();
  keyHandlers[key]();
}

function addOptions(id, values) {
  getElement(id).append(
    ...[...new Set(values)].sort().map((value) => createElement("option", {value}, value)));
}

addOptions("language", files.map((file) => file.language));
addOptions("topic", reasons.map((reason) => reason.topic));
getElement("overview").textContent =
  formatCount(units.length, unitNoun) + (data.commit && ` at ${data.commit.slice(0, 10)}`);
getElement("budget").value = budget === Infinity ? 100 : convertBudgetToPercent(budget);

for (const id of ["search", "language", "topic", "state"])
  getElement(id).oninput = () => refreshList();
getElement("budget").oninput = ({target}) => {
  budget = convertPercentToBudget(target.value);
  refreshList();
};
getElement("mark").onclick = () => markSelectedUnit(getElement("verdict").value);
getElement("unmark").onclick = () => markSelectedUnit(null);
getElement("theme").onclick = () => {
  const {style} = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" :
                                     matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};
list.element.onscroll = () => list.renderRows();
onkeydown = handleKey;
onresize = () => {
  renderMap(directory, openPath);
  list.renderRows();
};
// Fires when another tab changes the marks in `localStorage`.
onstorage = () => {
  localMarks.loadFromStorage();
  refreshAll(list.index);
};

localMarks.loadFromStorage();
refreshAll(0);
