// Draws each chart from the spec inside it, in the page's own colours, once it comes into view.
function config() {
  const style = getComputedStyle(document.documentElement);
  const [ink, faint, rule] = ["--ink", "--faint", "--rule"].map((name) => style.getPropertyValue(name));
  return {
    background: "transparent",
    // Labels are placed for the widths of these fonts, which the downloads use too.
    font: "Liberation Sans, Arial, Helvetica, sans-serif",
    text: { color: ink },
    title: { color: ink },
    view: { stroke: rule },
    header: { labelColor: ink, titleColor: ink },
    legend: { labelColor: ink, titleColor: ink, labelFontSize: 12 },
    axis: { labelColor: faint, titleColor: ink, domainColor: rule, tickColor: rule, gridColor: rule, labelFontSize: 11 },
  };
}

// The spec and view of each chart that has been drawn.
const drawn = new Map();

// A mark that stands for a text or a passage opens it.
function openPassages(view, chart) {
  const passage = (item) => (item?.datum && "document" in item.datum ? item.datum : null);
  view.addEventListener("pointermove", (_, item) => (chart.style.cursor = passage(item) ? "pointer" : ""));
  view.addEventListener("click", (_, item) => {
    if (!passage(item)) return;
    const { document: position, start, end } = item.datum;
    location.assign(`${chart.dataset.texts}${Number(position)}/${end ? `?${new URLSearchParams({ start, end })}#marked` : ""}`);
  });
}

async function draw(chart) {
  // Vega puts the description in place of the element's own label.
  const spec = drawn.get(chart)?.spec ?? { ...JSON.parse(chart.textContent), description: chart.ariaLabel };
  drawn.get(chart)?.view?.finalize();
  drawn.set(chart, { spec });
  // `ast` interprets expressions instead of compiling them, as the content security policy requires.
  const { view } = await window.vegaEmbed(chart, spec, {
    mode: "vega-lite",
    config: config(),
    ast: true,
    renderer: "svg",
    actions: false,
    defaultStyle: false,
    tooltip: { disableDefaultStyle: true },
  });
  drawn.set(chart, { spec, view });
  // A tree of a thousand texts scrolls in its own frame.
  if (chart.scrollHeight > 2000) chart.classList.add("scroll", "tall");
  if (chart.dataset.texts) openPassages(view, chart);
}

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      draw(target);
    }
  },
  { rootMargin: "2000px" },
);
document.querySelectorAll(".chart").forEach((chart) => observer.observe(chart));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawn.forEach((_, chart) => draw(chart)));
