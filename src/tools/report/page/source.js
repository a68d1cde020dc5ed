// A kernel's source files, with the counts against each line and the lowered instructions beside them.

const sourceTokens = new RegExp([
  /(\/\/.*|\/\*.*?(?:\*\/|$))/,
  /(#\s*[a-z]+|\b(?:(?:__)?(?:kernel|global|local|constant|private|device|shared)(?:__)?|if|else|for|while|do|switch|case|break|continue|return|const|restrict|volatile|struct|typedef|template|typename|auto|static|inline|void|bool|size_t|unsigned|(?:u?(?:char|short|int|long)|half|float|double)\d*)\b)/,
  /(\b\d[\w.]*)/,
].map((part) => part.source).join("|"));

function highlighted(text) {
  // Splitting at a pattern with three groups gives plain text, then a piece for each group.
  const kinds = [null, "span.comment", "span.keyword", "span.literal"];
  return text.split(sourceTokens).map((piece, i) => (piece && i % 4 ? make(kinds[i % 4], piece) : piece));
}

class SourceView {
  constructor(kernel) {
    this.kernel = kernel;
    this.listing = new Listing(kernel.total);
    const {bottleneck} = kernel,
          names = this.listing.files.flatMap(
              ({lines}, file) => [...lines.keys()].map((line) => lineName(file, line)));
    this.culprit = bottleneck.line > 0 && lineName(bottleneck.file, bottleneck.line);
    this.chosen = chosen("line", names, this.culprit || names.find((name) => name !== "0:0"));
    this.findings = groupBy(kernel.findings, ({file, line}) => lineName(file, line));
    this.opened = new Set(place.get("open")?.split(" "));
    const lines = this.listing.files.flatMap((file) => [...file.lines.values()]);
    this.most = largest(
        lines, ({own, inlined}) => Math.max(slotCount(own ?? {}), sum([...inlined.values()], slotCount)));
  }

  figures(counts, findings = []) {
    const one = (label, value, causes = [], title = "") => {
      const element = make(
          "td.figure.number" + (findings.some(({cause}) => causes.includes(cause)) ? ".bad" : ""),
          value || "");
      element.dataset.label = label;
      return withTitle(element, value ? title : "");
    };
    const against = (label, causes, spent = 0, needed = 0, accesses = 0) =>
        one(label, accesses && `${brief(spent / accesses)} / ${brief(needed / accesses)}`, causes,
            `${whole(accesses)} accesses`);
    const {warp_instructions: issued = 0, thread_instructions: lanes = 0, divergent_branches: splits = 0} =
        counts;
    return [
      make("td.figure", slotBar(counts, this.most)),
      one("", percent(ratio(slotCount(counts), this.listing.slots))),
      one("instr.", issued && brief(issued)),
      one("lanes", issued && brief(lanes / issued), ["divergence"], `${whole(splits)} divergent branches`),
      against(
          "sectors", ["uncoalesced accesses"], counts.global_sectors, counts.global_ideal_sectors,
          counts.global_accesses),
      against(
          "passes", ["bank conflicts"], counts.local_passes, counts.local_ideal_passes,
          counts.local_accesses),
    ];
  }

  /** A line's own row, and under it what was inlined there. */
  rows(file, number) {
    const name = lineName(file, number), entry = this.listing.files[file].lines.get(number);
    const findings = this.findings.get(name) ?? [];
    const notes = findings.map(
        ({cause, sentence, advice}) =>
            withTitle(make("div.note", make("b", `▲ ${capitalised(cause)}: `), sentence), advice));
    if (entry?.own?.divergent_branches && !findings.some(({cause}) => cause === "divergence"))
      notes.push(make("div.note", `Warps split here ${counted(entry.own.divergent_branches, "time")}`));
    const {global_atomics: atomics, global_atomic_conflicts: conflicts = 0} = entry?.own ?? {};
    if (atomics)
      notes.push(make(
          "div.note.plain",
          `${counted(atomics, "global atomic")}, ${
              percent(conflicts / atomics)} of them on the address of another in their warp`));
    const text = number > 0 ? this.listing.text(name) : "// Instructions that belong to no line";
    const row = make(
        name === this.culprit ? "tr.culprit" : "tr", make("td.number.line", number || ""),
        Object.assign(make("td.code", highlighted(text), notes), {colSpan: entry?.own ? 1 : 7}),
        entry?.own && this.figures(entry.own, findings));
    if (!entry) return row;
    choice(row, "line " + name, name === this.chosen, Infinity, () => go({line: name}));
    return [row, entry.inlined.size > 0 && this.inlinedRows(name, entry.inlined)];
  }

  inlinedRows(caller, inlined) {
    const lines = descending([...inlined], ([, counts]) => slotCount(counts));
    const quoted = (name) =>
        [make("span.soft", this.listing.words(name) + "  "), highlighted(this.listing.text(name).trim())];
    const row = (content, counts) =>
        make("tr.inlined", make("td.line"), make("td.code", content), this.figures(counts));
    const leaf = ([name, counts]) => onChoose(
        row(["↳ ", quoted(name)], counts), `inlined ${caller} ${name}`, () => go({line: name}), false);
    if (lines.length === 1) return leaf(lines[0]);
    const isOpen = this.opened.has(caller),
          all = lines.reduce((total, [, counts]) => addCounts(total, counts), {});
    const content = [
      `${isOpen ? "▾" : "▸"} ${lines.length} lines inlined here`,
      !isOpen && [", most in ", quoted(lines[0][0])]
    ];
    const summary = onChoose(row(content, all), "inlined " + caller, () => this.toggle(caller), false);
    summary.setAttribute("aria-expanded", isOpen);
    return [summary, isOpen && lines.map(leaf)];
  }

  toggle(name) {
    if (!this.opened.delete(name)) this.opened.add(name);
    go({open: [...this.opened].join(" ") || null});
  }

  /** Lines far from any that ran are folded away. */
  fileRows({name, texts = [], lines}, file) {
    const context = 3, shortestFold = 4,
          across = (kind, ...children) => make(kind, Object.assign(make("td", children), {colSpan: 8}));
    const range = (from, to) =>
        Array.from({length: Math.max(to - from, 0)}, (_, i) => this.rows(file, from + i));
    const folded = (from, to) => {
      const fold = `${file}:${from}-`, end = Math.min(to, texts.length + 1);
      if (end - from < shortestFold || this.opened.has(fold)) return range(from, end);
      return onChoose(
          across("tr.gap", `${end - from} more lines`), "fold " + fold, () => this.toggle(fold), false);
    };
    const share =
        percent(ratio(sum([...lines.values()], ({own}) => own && slotCount(own)), this.listing.slots));
    const rows =
        [this.listing.files.length > 1 &&
         across("tr.file", name, make("span.soft", `  ${share} of the slots`))];
    let next = 1;
    for (const number of [...lines.keys()].filter((line) => line > 0).sort((a, b) => a - b)) {
      const margin = number <= texts.length ? context : 0;
      const from = Math.max(next, number - margin),
            to = Math.max(Math.min(number + margin, texts.length), number) + 1;
      rows.push(folded(next, from), range(from, to));
      next = Math.max(next, to);
    }
    return [rows, folded(next, texts.length + 1), lines.has(0) && this.rows(file, 0)];
  }

  /** Of a long program, only those of the line that is chosen. */
  instructionsPane() {
    const {listing} = this, isWhole = listing.instructions.length <= 1000;
    if (listing.instructions.length === 0 || !this.chosen) return null;
    const rows = listing.instructions.map(([site, text, steps], pc) => {
      const names = listing.chain(site).map((one) => lineName(...one)),
            isChosen = names.includes(this.chosen);
      if (!isWhole && !isChosen) return null;
      const row = make(
          "tr", cell(pc), make("td.code", text, steps !== 1 && make("span.soft", `  ×${steps}`)),
          cell(listing.sites[site]?.[1] || ""));
      row.setAttribute("aria-selected", isChosen);
      return onChoose(
          withTitle(row, names.map((name) => listing.words(name)).join(", inlined at ")), `instruction ${pc}`,
          () => go({line: names[0]}), false);
    });
    return scrolling(
        "instructions " + this.kernel.label,
        table(
            place.has("line") ? ".instructions" : ".instructions.unasked",
            [">", `Instructions of ${listing.words(this.chosen)}`, ">Line"], rows));
  }
}

function sourceCard(kernel) {
  const {profile} = kernel.total;
  if (!profile) {
    return card(
        "Source",
        "There is no profile here. It is left out by --no-profile, for launches that were only " +
            "estimated, and from the end of very large reports.");
  }
  const view = new SourceView(kernel), {files} = view.listing;
  const headings = [">Line", "", "Issue slots", "", ">Instr.", ">Lanes", ">Sectors", ">Passes"];
  const rows = files.map((file, number) => file.lines.size > 0 && view.fileRows(file, number));
  const missing = files.filter((file) => file.lines.size > 0 && !file.texts).map((file) => file.name);
  const hint = [
    "A stall is charged to the line that was waited for. Sectors and bank passes are for one access by a warp: taken / needed.",
    kernel.profiled < kernel.launches &&
        ` These counts are of ${whole(kernel.profiled)} of the ${counted(kernel.launches, "launch")}.`,
    missing.length > 0 &&
        ` The text of ${listed(missing)} is not in the statistics, or the page has no room for it.`,
  ];
  const element = card(
      profile.of_ptx ? "PTX" : "Source", hint,
      make(
          "div.panes", scrolling("source " + kernel.label, table(".source", headings, rows)),
          view.instructionsPane()),
      slotLegend(profile.lines));
  element.classList.add("long");
  return element;
}
