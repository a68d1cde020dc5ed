// Puts the page together.

function pageView() {
  return [make("h1", make("span", "warpsim"), data.title), data.run ? runView(data.run) : sweepView()];
}

document.title = `${data.title} – warpsim`;
document.body.append(
    make("main"), make("footer", `All figures are simulated. Written by warpsim ${data.version}.`));
redraw();
// A link opens at what it names. After a reload the browser knows better where the reader was.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate")
  reveal(place.has("show") ? "kernel" : place.has("point") ? "point" : null);
