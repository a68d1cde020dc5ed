// A kernel's profile, arranged by the lines of its files. A line is named "FILE:LINE", by the file's number.

const lineName = (file, line) => `${file}:${line}`;

function addCounts(total, counts) {
  for (const [name, count] of Object.entries(counts)) {
    if (name === "stalls")
      addCounts(total.stalls ??= {}, count);
    else if (name !== "line" && name !== "site")
      total[name] = (total[name] ?? 0) + count;
  }
  return total;
}

class Listing {
  constructor(total) {
    const code = member(data.codes, total.code_hash), {profile} = total;
    this.sites = code?.sites ?? [];
    this.instructions = code?.instructions ?? [];
    this.files = (code?.files ?? [
                   {name: "source.cl", hash: total.source_hash}
                 ]).map(({name, hash}) => ({
                          name,
                          texts: member(data.sources, hash)?.trimEnd().split(/\r\n|\r|\n/),
                          lines: new Map(),  // By number: {own, inlined}, where `inlined` has the counts of
                                             // each line that it led to.
                        }));
    if (code && profile.sites) {
      for (const counts of profile.sites) this.add(this.chain(counts.site), counts);
    } else {
      for (const counts of profile.lines) this.add([[0, counts.line]], counts);
    }
    this.slots = sum(profile.lines, slotCount);
  }

  /** A site's [file, line], and those of its callers. */
  chain(site) {
    const [file, line, caller] = this.sites[site] ?? [0, 0, 0];
    return [[file, line], ...(caller > 0 ? this.chain(caller) : [])];
  }

  add([innermost, ...callers], counts) {
    const entry = ([file, line]) => {
      const {lines} = this.files[file];
      return lines.get(line) ?? lines.set(line, {own: null, inlined: new Map()}).get(line);
    };
    addCounts(entry(innermost).own ??= {}, counts);
    const name = lineName(...innermost);
    for (const {inlined} of new Set(callers.map(entry)))
      inlined.set(name, addCounts(inlined.get(name) ?? {}, counts));
  }

  /** Files are told apart by the ends of their paths. */
  words(name) {
    const [file, line] = name.split(":").map(Number);
    return `${this.files[file].name.split("/").at(-1)}:${line}`;
  }

  text(name) {
    const [file, line] = name.split(":").map(Number);
    return this.files[file].texts?.[line - 1] ?? "";
  }
}
