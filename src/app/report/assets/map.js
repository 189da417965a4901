// Treemap of one directory: area is the line count, and color is the unreviewed risk per line.

const maxTileCount = 60;

/** Groups `members` by child of `directory`, largest first. Collapses single-child directories. */
function groupByChildPath(directory, members) {
  const parts = new Map();
  for (const file of members) {
    const name = file.path.slice(directory.length).match(/^[^/]*\/?/)[0];
    if (!parts.has(name)) parts.set(name, []);
    parts.get(name).push(file);
  }
  return [...parts.values()]
    .map((groupFiles) => ({
      path: findCommonPath(groupFiles),
      files: groupFiles,
      lines: computeSum(groupFiles, (file) => file.lines),
      risk: computeSum(groupFiles, (file) => file.risk),
    }))
    .sort((a, b) => b.lines - a.lines);
}

/** Returns the deepest directory that contains all `members`, or the path of a single member. */
function findCommonPath(members) {
  let commonPath = members[0]?.path ?? "";
  for (const file of members) {
    while (!isUnderPath(commonPath, file)) commonPath = commonPath.replace(/[^/]*\/?$/, "");
  }
  return commonPath;
}

/** Assigns each of `parts` a box in percent, by recursively bisecting the longer side of `box`. */
function layOutTiles(parts, box, aspect) {
  if (parts.length < 2) return parts.map((part) => ({part, box}));
  const total = computeSum(parts, (part) => part.lines);
  let count = 1;
  let lines = parts[0].lines;
  while (count < parts.length - 1 && lines + parts[count].lines / 2 < total / 2) {
    lines += parts[count++].lines;
  }
  const [edge, extent] = box.width * aspect > box.height ? ["left", "width"] : ["top", "height"];
  const splitExtent = (box[extent] * lines) / total;
  const rest = {...box, [edge]: box[edge] + splitExtent, [extent]: box[extent] - splitExtent};
  return [
    ...layOutTiles(parts.slice(0, count), {...box, [extent]: splitExtent}, aspect),
    ...layOutTiles(parts.slice(count), rest, aspect)
  ];
}

function renderMap(directory, openPath) {
  for (const file of files) file.risk = 0;
  for (const unit of units) {
    if (stateFilters.open(unit)) unit.file.risk += unit.score;
  }
  const meanRiskPerLine =
    computeSum(units, (unit) => unit.score) / computeSum(files, (file) => file.lines);
  const fullBox = {left: 0, top: 0, width: 100, height: 100};
  const createTile = (tag, {part, box}) => {
    const element = createElement(tag, {className: "tile"});
    for (const [side, percent] of Object.entries(box)) element.style[side] = `${percent}%`;
    // Maps 0.5 to 4 times `meanRiskPerLine` onto [0, 1], logarithmically.
    const intensity = (Math.log2(part.risk / part.lines / meanRiskPerLine) + 1) / 3;
    element.style.setProperty(
      "--intensity", `${Math.round(100 * Math.min(1, Math.max(0, intensity)))}%`);
    return element;
  };

  const map = getElement("map");
  const {clientWidth: width, clientHeight: height} = map;
  const members = files.filter((file) => isUnderPath(directory, file));
  const commonDirectory = findCommonPath(members).replace(/[^/]*$/, "");
  const keepHighestRisk = (parts) => {
    const kept = new Set(parts.toSorted((a, b) => b.risk - a.risk).slice(0, maxTileCount));
    return parts.filter((part) => kept.has(part));
  };
  const tiles = layOutTiles(
    keepHighestRisk(groupByChildPath(commonDirectory, members)), fullBox, width / height);
  map.replaceChildren(...tiles.map(({part, box}) => {
    const button = createTile("button", {part, box});
    const name = part.path.slice(commonDirectory.length);
    button.title = button.ariaLabel = escapeControlCharacters(
      `${name}: ${formatRiskPercent(part.risk)} of the risk, ${formatCount(part.lines, "line")}`);
    button.onclick = () => openPath(part.path);
    const [pixelWidth, pixelHeight] = [(box.width * width) / 100, (box.height * height) / 100];
    if (part.files.length > 1) {
      const inner = layOutTiles(keepHighestRisk(groupByChildPath(part.path, part.files)), fullBox,
        pixelWidth / pixelHeight);
      for (const child of inner) {
        const childTile = button.appendChild(createTile("span", child));
        if (child.box.width * pixelWidth < 5600 || child.box.height * pixelHeight < 3800) continue;
        childTile.append(createElement("small", {}, child.part.path.match(/[^/]*\/?$/)[0]));
      }
    }
    const label = name.replace(/\/.+/, "/…");
    if (pixelWidth > 44 && pixelHeight > 20)
      button.append(createElement("b", {}, `${label} ${formatRiskPercent(part.risk)}`));
    return button;
  }));

  let path = "";
  getElement("breadcrumbs")
    .replaceChildren(...["", ...(directory.match(/[^/]+\/?/g) ?? [])].map((name) => {
      const target = (path += name);
      return createElement(
        "button", {onclick: () => openPath(target)}, name || "All directories /");
    }));
}
