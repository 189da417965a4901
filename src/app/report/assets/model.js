// Report data, the marks made in this page, and the list filters.

const getElement = (id) => document.getElementById(id);
const data = JSON.parse(getElement("data").textContent);

/** Escapes control and bidirectional characters, which could hide or reorder displayed code. */
const escapeControlCharacters = (text) => text.replace(/(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
  (character) => "\\u" + character.codePointAt(0).toString(16).padStart(4, "0"));

/** Appends string `children` as text nodes, so that repository text is never parsed as HTML. */
function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean).map(
    (child) => (typeof child === "string" ? escapeControlCharacters(child) : child)));
  return element;
}

const formatCount = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const computeSum = (items, getValue) => items.reduce((total, item) => total + getValue(item), 0);
const formatRiskPercent = (risk) => `${((100 * risk) / (data.risk || 1)).toFixed(1)}%`;

const files = data.files.map(
  ([path, language, urlPath]) => ({path, language, urlPath, lowerPath: path.toLowerCase()}));
const reasons = data.reasons.map(([topic, text]) => ({topic, text, lowerText: text.toLowerCase()}));
const units = data.functions.map(
  ([fileIndex, scope, name, start, end, rank, score, reasonIndices, signature, code, optional]) =>
    ({
      file: files[fileIndex],
      scope,
      name,
      start,
      end,
      rank,
      score,
      signature,
      code,
      optional,
      lineCount: end - start + 1,
      reasons: reasonIndices.map((index) => reasons[index]),
      localMark: null,
    }));

/** Marks made in this page, in the marks file's format and persisted in `localStorage`. */
const localMarks = {
  storageKey: `vulnlore marks ${data.marksFormat} ${data.title}`,
  byKey: new Map(),
  makeKey: (path, {scope, name, code}) => JSON.stringify([path, scope, name, code]),

  loadFromStorage() {
    try {
      this.byKey = new Map(JSON.parse(localStorage.getItem(this.storageKey)));
    } catch {
      return;  // `localStorage` is unavailable: marks stay in memory.
    }
    this.attachToUnits();
  },

  attachToUnits() {
    const fingerprints = new Set([...this.byKey.values()].map((mark) => mark.code));
    for (const unit of units) {
      const mark =
        fingerprints.has(unit.code) && this.byKey.get(this.makeKey(unit.file.path, unit));
      const isImported = mark && unit.optional.mark?.time >= mark.time;
      if (isImported) this.byKey.delete(this.makeKey(unit.file.path, unit));
      unit.localMark = mark && !isImported ? mark : null;
    }
  },

  /** A null `verdict` removes the mark of `unit`. */
  setMark(unit, verdict, note) {
    const {scope, name, signature, code, file: {path}} = unit;
    const time = new Date().toISOString().replace(/\.\d+/, "");
    const mark = {
      path,
      scope,
      name,
      verdict,
      note,
      time,
      commit: data.commit,
      signature,
      code,
      format: data.marksFormat
    };
    if (verdict)
      this.byKey.set(this.makeKey(path, unit), mark);
    else
      this.byKey.delete(this.makeKey(path, unit));
    this.attachToUnits();
    try {
      localStorage.setItem(this.storageKey, JSON.stringify([...this.byKey]));
    } catch {
      onbeforeunload = (event) => event.preventDefault();
    }
  },

  toJsonLines() {
    return [...this.byKey.values()].map((mark) => JSON.stringify(mark) + "\n").join("");
  },
};

const getMark = (unit) => unit.localMark ?? unit.optional.mark;

/** A unit that is marked needs-fix stays in the list, as in `scan`. */
const needsFix = (unit) => /^needs[- _]fix$/.test(getMark(unit)?.verdict ?? "");

const unitNoun = units.some((unit) => unit.optional.kind) ? "unit" : "function";

const stateFilters = {
  open: (unit) => !getMark(unit) || needsFix(unit),
  lapsed: (unit) => !getMark(unit) && unit.optional.lapsed,
  marked: getMark,
  all: () => true,
};

/** `prefix` is empty, a directory path with a trailing slash, or a file path. */
const isUnderPath = (prefix, {path}) =>
  prefix === "" || prefix.endsWith("/") ? path.startsWith(prefix) : path === prefix;

function makeUnitFilter({directory, search, language, topic, state}) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const containsWord = (unit, word) => unit.file.lowerPath.includes(word) ||
    (unit.lowerName ??= `${unit.scope}.${unit.name}`.toLowerCase()).includes(word) ||
    unit.reasons.some((reason) => reason.lowerText.includes(word));
  return (unit) => stateFilters[state](unit) && isUnderPath(directory, unit.file) &&
    (!language || unit.file.language === language) &&
    (!topic || unit.reasons.some((reason) => reason.topic === topic)) &&
    words.every((word) => containsWord(unit, word));
}

/** A set of lines, in which a line of several nested units counts once. */
class LineSet {
  /** Per file, a sparse array that is indexed by line number. */
  #flagsByFile = new Map();

  countNewLines({file, start, end}) {
    const flags = this.#flagsByFile.get(file) ?? [];
    let count = 0;
    for (let line = start; line <= end; line++) count += flags[line] ? 0 : 1;
    return count;
  }

  /** Returns the number of added lines. */
  addLines(unit) {
    const count = this.countNewLines(unit);
    if (!this.#flagsByFile.has(unit.file)) this.#flagsByFile.set(unit.file, []);
    const flags = this.#flagsByFile.get(unit.file);
    for (let line = unit.start; line <= unit.end; line++) flags[line] = true;
    return count;
  }
}

const allLines = new LineSet();
for (const file of files) file.lines = 0;
for (const unit of units) unit.file.lines += allLines.addLines(unit);

let unitsByScorePerLine;

/**
 * Returns the units that pass `filters`, by score; with a finite `budget`, as `scan --budget`
 * does.
 */
function selectUnits(filters, budget) {
  const isEligible = makeUnitFilter(filters);
  if (budget === Infinity) return units.filter(isEligible);
  unitsByScorePerLine ??= units.toSorted((a, b) => b.score / b.lineCount - a.score / a.lineCount);
  const selectedLines = new LineSet();
  return unitsByScorePerLine.filter((unit) => {
    if (selectedLines.countNewLines(unit) > budget || !isEligible(unit)) return false;
    budget -= selectedLines.addLines(unit);
    return true;
  });
}
