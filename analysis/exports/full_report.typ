// The layout of a run's PDF, and of the one for a court. The content comes as data, so none of it is markup.
#let doc = json(bytes(sys.inputs.content))
#let (faint, rule, accent) = (rgb("#5d636b"), rgb("#cfcabe"), rgb("#1f4e6b"))
#let (text-width, text-height) = (17cm, 22.5cm)

#set document(title: doc.title)
#let court = doc.at("court", default: none)
#set page(paper: "a4", margin: 2cm, numbering: "1")
// A page that is taken out of a court's report must show where it belongs.
#set page(numbering: "1 of 1", header: text(8.5pt, faint, court.head)) if court != none
#set heading(numbering: "1.") if court != none
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en")
#show heading: set block(above: 1.6em, below: 0.8em)

#let caption(part) = if part.title != "" { block(sticky: true, above: 1.4em, below: 0.7em, strong(part.title)) }
#let note(part) = if part.note != "" { block(above: 0.7em, text(9pt, faint, part.note)) }
// File names have no spaces to break at.
#let breakable(cell) = if cell.match(regex("^[0-9a-f]{64}$")) != none {
  text(6.8pt, font: "DejaVu Sans Mono", cell)
} else {
  show regex("\\S{24,}"): word => word.text.matches(regex(".{1,16}[_/#@.]|.{1,16}")).map(piece => box(piece.text)).join()
  cell
}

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

// A table without headings is a list of terms, each with its value.
#let figures(part) = if part.columns.all(((name, _)) => name == "") {
  caption(part)
  grid(
    columns: (4.2cm, 1fr),
    gutter: 0.9em,
    ..part.rows.map((((term, _), (value, _))) => (strong(term), breakable(value))).flatten(),
  )
  note(part)
} else {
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

#if doc.question != "" { emph(doc.question) }

#block(width: 100%, inset: 11pt, stroke: (top: 2pt + accent, rest: 0.5pt + rule), for sentence in doc.answer {
  par(text(12pt, sentence))
})

#let sections(list) = for section in list {
  heading(section.title)
  for part in section.blocks {
    (paragraph: paragraph, chart: chart, table: figures, shading: shading).at(part.kind)(part)
  }
}

#sections(doc.sections)

#if court != none {
  block(breakable: false, above: 1.6em, {
    heading[Signature]
    context par[
      The signature covers all #counter(page).final().first() pages of this report, with its appendix, and the
      #court.files.len() files attached to it.
    ]
    par(court.declaration)
    grid(
      columns: (2fr, 1fr),
      column-gutter: 1.5cm,
      row-gutter: 0.5em,
      ..(box(height: 1.6cm, width: 100%, stroke: (bottom: 0.5pt)),) * 2,
      court.signer, [Place and date],
    )
  })
  for file in court.files {
    pdf.attach(file.name, bytes(file.text), mime-type: "text/csv", description: file.about)
  }
  counter(heading).update(0)
}

#pagebreak(weak: true)
#text(18pt, strong[Appendix])
#set heading(numbering: "A.") if court != none
#sections(doc.appendix)
