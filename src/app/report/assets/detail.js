// Detail pane: the reasons, fixes, mark and source of the selected unit.

const createDot = (kind) => createElement("span", {className: `dot by${kind}`});

const createLink = (url, label) =>
  url ? createElement("a", {href: url, rel: "noreferrer", target: "_blank"}, label) : label;

function createLocationLink({file, start, end}) {
  const {forge} = data;
  const url = file.urlPath &&
    forge.files + file.urlPath + forge.beforeLines + start + forge.betweenLines + end;
  return createLink(url, `${file.path}:${start}`);
}

function createFixItem(fixIndex) {
  const [commit, date, subject] = data.fixes[fixIndex];
  const hash = createElement("code", {}, commit.slice(0, 10));
  return createElement("li", {title: escapeControlCharacters(subject)}, createDot("Fix"),
    createLink(data.forge && data.forge.commits + commit, hash),
    createElement("span", {className: "faint"}, ` ${date} `), subject);
}

function createMarkParagraph(unit) {
  const mark = getMark(unit) ?? unit.optional.lapsed;
  if (!mark) return null;
  const description = `${mark.verdict} on ${mark.time.slice(0, 10)}`;
  const heading = getMark(unit) ?
    createElement("span", {className: "reviewed"}, `Marked ${description}`) :
    createElement("span", {className: "warning"}, `Changed since it was marked ${description}`);
  return createElement("p", {}, heading, mark.note && `: ${mark.note}`);
}

function createSourceLine(unit, [evidence, segments], offset) {
  const reasonIndices = unit.reasons.map((_, i) => i).filter((i) => evidence & (1 << i));
  const isFixed = evidence & data.fixBit;
  const gutter = createElement(
    "span", {className: "gutter"}, ...reasonIndices.map(createDot), isFixed && createDot("Fix"));
  gutter.dataset.line = unit.start + offset;
  const tooltipLines =
    [...reasonIndices.map((i) => unit.reasons[i].text), isFixed && "written by a security fix"];
  return createElement("div", {
    className: isFixed ? "fixed" : (evidence ? "evidence" : ""),
    title: escapeControlCharacters(tooltipLines.filter(Boolean).join("; ")),
  },
    gutter,
    ...segments.map((segment) => createElement("span", {className: segment[0]}, segment.slice(1))));
}

function renderDetail(unit) {
  getElement("marking").hidden = getElement("source").hidden = !unit;
  if (!unit)
    return getElement("facts").replaceChildren(
      createElement("p", {}, "The list is empty."));
  const {source = [], fixes = []} = unit.optional;
  getElement("facts").replaceChildren(createElement("div", {},
    createElement("h2", {},
      unit.scope && createElement("span", {className: "faint"}, `${unit.scope}.`), unit.name),
    createElement("p", {}, createLocationLink(unit),
      createElement("span", {className: "faint"},
        ` · rank ${unit.rank} of ${data.ranked.toLocaleString("en")} · score ${
          unit.score.toFixed(4)}`)),
    createMarkParagraph(unit),
    createElement("ul", {id: "reasons"},
      ...unit.reasons.map(({text}, i) => createElement("li", {}, createDot(i), text))),
    fixes.length > 0 && createElement("p", {className: "faint"}, "Earlier security fixes"),
    createElement("ul", {id: "fixes"}, ...fixes.map(createFixItem))));

  getElement("verdict").value = unit.localMark?.verdict ?? "ok";
  getElement("note").value = getMark(unit)?.note ?? "";
  getElement("unmark").hidden = !unit.localMark;

  const lines = source.map((line, offset) => createSourceLine(unit, line, offset));
  if (source.length < unit.lineCount) {
    const truncationNotice = source.length > 0 ?
      `The last ${formatCount(unit.lineCount - source.length, "line")} are at ` :
      "This report contains source only for the top of the list. This code is at ";
    lines.push(
      createElement("p", {className: "faint"}, truncationNotice, createLocationLink(unit)));
  }
  getElement("source").replaceChildren(...lines);
  getElement("source").scrollTo(0, 0);
}
