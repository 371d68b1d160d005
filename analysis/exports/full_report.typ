// The layout of a run's PDF. Its content comes from full_report.py, as data.
#let doc = json(bytes(sys.inputs.content))
#let (faint, rule, accent) = (rgb("#5d636b"), rgb("#cfcabe"), rgb("#1f4e6b"))
#let (text-width, text-height) = (17cm, 22.5cm)

#set document(title: doc.title)
#set page(paper: "a4", margin: 2cm, numbering: "1")
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en")
#show heading: set block(above: 1.6em, below: 0.8em)

#let caption(part) = block(sticky: true, above: 1.4em, below: 0.7em, strong(part.title))
#let note(part) = if part.note != "" { block(above: 0.7em, text(9pt, faint, part.note)) }
// File names have no spaces to break at.
#let breakable(name) = if name.len() < 24 { name } else { name.split("_").join([\_#h(0pt)]) }

#let paragraph(part) = if part.caution {
  block(stroke: (left: 2pt + rgb("#8a5a00")), inset: (left: 8pt, y: 4pt), part.text)
} else { par(part.text) }

#let chart(part) = {
  let (width, height) = part.size.map(pixels => pixels * 0.75pt)
  let scale = calc.min(1, text-width / width)
  let fitted = calc.min(scale, text-height / height)
  let drawn(scale) = {
    caption(part)
    image(bytes(part.svg), format: "svg", width: width * scale, alt: part.title)
    note(part)
  }
  // A tree that would be too small to read gets a long page of its own.
  if fitted < 0.75 * scale { page(height: auto, drawn(scale)) } else { block(breakable: false, above: 1.4em, drawn(fitted)) }
}

#let figures(part) = {
  caption(part)
  text(8.5pt, table(
    columns: part.columns.len(),
    align: part.columns.map(((_, numeric)) => if numeric { right } else { left }),
    stroke: (x, y) => (bottom: if y == 0 { 0.6pt } else { 0.3pt + rule }),
    inset: (x: 5pt, y: 3.5pt),
    table.header(..part.columns.map(((name, _)) => strong(name))),
    ..part.rows.map(row => row.map(((cell, _)) => breakable(cell))).flatten(),
  ))
  note(part)
}

#let shade(hue, depth, words) = highlight(fill: rgb(doc.colours.at(hue)).lighten((95%, 86%, 75%, 62%).at(depth)), words)

#let shading(part) = {
  caption(part)
  par(part.hues.map(((label, hue)) => shade(hue, 3, label)).join(h(1em)))
  text(9pt, for piece in part.parts {
    piece.plain
    if "text" in piece { shade(piece.hue, piece.depth, piece.text) }
  })
  note(part)
}

#text(20pt, strong(doc.title))

#text(faint, doc.byline)

#emph(doc.question)

#block(width: 100%, inset: 11pt, stroke: (top: 2pt + accent, rest: 0.5pt + rule), for sentence in doc.answer {
  par(text(12pt, sentence))
})

#for section in doc.sections {
  heading(section.title)
  for part in section.blocks {
    (paragraph: paragraph, chart: chart, table: figures, shading: shading).at(part.kind)(part)
  }
}
