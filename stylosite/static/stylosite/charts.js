// Draws each chart from the spec inside it, in the page's own colours, once it comes into view.
const style = getComputedStyle(document.documentElement);
const [ink, faint, rule] = ["--ink", "--faint", "--rule"].map((name) => style.getPropertyValue(name));
const config = {
  background: "transparent",
  font: "system-ui, sans-serif",
  text: { color: ink },
  title: { color: ink },
  view: { stroke: rule },
  header: { labelColor: ink, titleColor: ink },
  legend: { labelColor: ink, titleColor: ink, labelFontSize: 12 },
  axis: { labelColor: faint, titleColor: ink, domainColor: rule, tickColor: rule, gridColor: rule, labelFontSize: 11 },
};

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      // `ast` interprets expressions instead of compiling them, as the content security policy requires.
      window.vegaEmbed(target, JSON.parse(target.textContent), {
        mode: "vega-lite",
        config,
        ast: true,
        renderer: "svg",
        actions: false,
        defaultStyle: false,
        tooltip: { disableDefaultStyle: true },
      });
    }
  },
  { rootMargin: "2000px" },
);
document.querySelectorAll(".chart").forEach((chart) => observer.observe(chart));
