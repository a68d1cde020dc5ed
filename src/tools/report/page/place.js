// The reader's place. All that is chosen is kept in the address, and the page is drawn from that alone, so
// reloading, Back and a copied link show the same. A control's key finds it again after the page is redrawn.

const addressed = () => new URLSearchParams(location.hash.slice(1));
let place = addressed();

/** The value that the address has for that name, if it is one of these. */
const chosen = (name, values, standard = values[0]) =>
    (values.includes(place.get(name)) ? place.get(name) : standard);

const keyed = (element, key) => ((element.dataset.key = key), element);
const findKey =
    (key) => [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key) ?? null;

/** Null removes a name. `target` is the key of a heading that must then be in sight. */
function go(changes, target) {
  for (const [name, value] of Object.entries(changes))
    value === null ? place.delete(name) : place.set(name, value);
  if (String(place) !== String(addressed())) history.pushState(null, "", "#" + place);
  redraw();
  if (target) reveal(target);
}

function reveal(key) {
  const element = findKey(key), top = element?.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight * 0.7) element.scrollIntoView();
}

/** The arrow keys move among the choices of one parent, and any other key is left to the browser. */
function onChoose(element, key, action, isInTabOrder = true) {
  keyed(element, key).setAttribute("tabindex", isInTabOrder ? 0 : -1);
  element.addEventListener("click", () => getSelection().isCollapsed && action());
  element.addEventListener("keydown", (event) => {
    if (event.target !== element || event.ctrlKey || event.altKey || event.metaKey) return;
    const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    const others = step && [...element.parentNode.querySelectorAll(":scope > [tabindex]")];
    const next = others?.[others.indexOf(element) + step];
    if (!next && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    next ? next.focus() : action();
  });
  return element;
}

/** One of `count` rows. Tab would take too long through many, and stops only at the one that is chosen. */
function choice(row, key, isChosen, count, action) {
  row.setAttribute("aria-selected", isChosen);
  return onChoose(row, key, action, isChosen || count <= 30);
}

function button(text, key, action) {
  const element = keyed(make("button", text), key);
  element.addEventListener("click", action);
  return element;
}

/** Each option is [value, text]. `changes` gives what a choice does to the address. */
function menu(label, name, options, value, changes = (one) => ({[name]: one})) {
  const select = keyed(make("select", options.map(([, text]) => make("option", text))), "menu " + name);
  select.autocomplete = "off";  // Or the browser would put back what it remembers.
  select.selectedIndex = options.findIndex(([one]) => one === value);
  select.addEventListener("change", () => go(changes(options[select.selectedIndex][0])));
  return make("label", label + " ", select);
}
const plainOptions = (values) => values.map((value) => [value, value]);

/** It stays where it was scrolled to, unless a row that is newly chosen is out of its sight. */
const scrolling = (key, ...children) => keyed(make("div.scroll", children), "scroll " + key);
const chosenRow = (box) => box.querySelector("[aria-selected=true]");

function redraw() {
  const main = document.querySelector("main"), focused = document.activeElement?.dataset?.key;
  const boxes = () => [...main.querySelectorAll(".scroll")];
  const before = new Map(
      boxes().map((box) => [box.dataset.key, [box.scrollTop, box.scrollLeft, chosenRow(box)?.dataset.key]]));
  // Until its charts are drawn the page is shorter, and the window would scroll.
  main.style.minHeight = main.offsetHeight + "px";
  main.replaceChildren();
  fill(main, [pageView()]);
  drawFigures();
  main.style.minHeight = "";
  for (const box of boxes()) {
    const [top, left, key] = before.get(box.dataset.key) ?? [0, 0], row = chosenRow(box);
    box.scrollTo(left, top);
    if (!row || row.dataset.key === key) continue;
    const offset = row.getBoundingClientRect().top - box.getBoundingClientRect().top;
    const lowest = box.contains(findKey(focused)) ? box.clientHeight - 20 : box.clientHeight * 0.7;
    if (offset < 0 || offset > lowest) box.scrollTop += offset - box.clientHeight / 3;
  }
  if (focused) findKey(focused)?.focus({preventScroll: true});
}

addEventListener("popstate", () => {
  place = addressed();
  redraw();
});
