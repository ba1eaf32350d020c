// Sets report.json. Its strings are only ever shown, never evaluated, so users' text stays text.
#let report = json("report.json")
#let (ink, muted, rule, accent) = ("#1b2330", "#5d6877", "#d5dbe3", "#1f66c1").map(rgb)
#let banners = (
  caution: ("#8f6200", "#fdf6e6"),
  pass: ("#1c7a54", "#e9f5ef"),
  fail: ("#b3261e", "#fceceb"),
  inconclusive: ("#5d6877", "#f3f5f8"),
)
#let strong-text = text.with(weight: 600)
#let note = text.with(size: 7.3pt, fill: muted)

#set document(title: report.title + ": video analytics evaluation")
#set text(font: ("Inter", "Noto Sans", "Noto Sans Arabic"), size: 8.6pt, fill: ink, lang: "en", region: "gb")
#set text(features: (calt: 0), hyphenate: false)
#set par(leading: 0.58em, spacing: 1em)
#set block(spacing: 9pt)
#set page(
  paper: "a4",
  margin: (x: 19mm, top: 16mm, bottom: 19mm),
  footer: context note[#report.footer #h(1fr) Page #counter(page).display() of #counter(page).final().first()],
)
#set heading(numbering: (..numbers) => if numbers.pos().len() == 1 { str(numbers.pos().first()) })
#show heading.where(level: 1): it => block(
  width: 100%, above: 17pt, below: 8pt, sticky: true, inset: (bottom: 4.5pt), stroke: (bottom: 0.6pt + ink),
  strong-text(size: 12pt)[#text(fill: accent, counter(heading).display())#h(7pt)#it.body],
)
#show heading.where(level: 2): it => block(above: 13pt, below: 7pt, sticky: true, strong-text(size: 9.8pt, it.body))

#let titled(title) = if title != "" { block(above: 11pt, below: 5pt, sticky: true, strong-text(size: 8.2pt, title)) }

#let paragraph(it, introduces) = {
  let words = [#if it.lead != "" [#strong-text(it.lead) ]#it.text]
  if it.tone in banners {
    let (edge, wash) = banners.at(it.tone).map(rgb)
    block(width: 100%, above: 11pt, below: 6pt, sticky: true, breakable: false, inset: (x: 9pt, y: 7pt),
      fill: wash, stroke: (left: 2.5pt + edge), words)
  } else if it.tone == "note" { block(above: 6pt, note(words)) } else { block(spacing: 8.5pt, sticky: introduces, words) }
}

#let cards(it) = {
  titled(it.title)
  block(breakable: false, grid(
    columns: (1fr,) * 4, gutter: 4pt, inset: 6pt, stroke: 0.5pt + rule,
    ..it.cards.map(card => stack(
      spacing: 4.5pt,
      note(card.caption),
      strong-text(size: if card.figure.len() > 12 { 10pt } else { 14pt }, card.figure),
      ..card.detail.map(note),
    )),
  ))
}

#let rows(it) = {
  let (count, pairs) = (it.rows.first().len(), it.header == ())
  let header = it.header.map(cell => note(weight: 600, cell))
  let cells = it.rows.enumerate().map(((number, row)) => row.enumerate().map(((column, cell)) => {
    if it.total and number == it.rows.len() - 1 { strong-text(cell) }
    else if pairs and column == 0 { text(fill: muted, cell) } else { cell }
  }))
  titled(it.title)
  set text(size: 7.9pt)
  show regex("[0-9a-f]{32,64}"): text.with(font: "DejaVu Sans Mono", size: 6.8pt)
  // A row is kept on one page, unless it could be longer than one.
  set table.cell(breakable: it.rows.any(row => row.any(cell => cell.len() > 4000)))
  block(breakable: it.rows.len() > 9 or pairs, width: if not pairs and count < 4 and it.words == 1 { 62% } else { 100% }, table(
    columns: if pairs { (34mm, 1fr) } else if count > 7 { count } else {
      range(count).map(column => if it.wide.at(column, default: false) { 1fr } else { auto })
    },
    align: (x, y) => (if x < it.words { left } else { right }) + (if y == 0 and not pairs { bottom } else { top }),
    inset: (x, y) => (y: 3.2pt, left: if x == 0 { 0pt } else if x < it.words or count > 7 { 8pt } else { 18pt }, right: 0pt),
    stroke: (x, y) => (bottom: if y == 0 and not pairs { 0.5pt + muted } else { 0.4pt + rule }),
    ..if not pairs { (table.header(..header),) },
    ..cells.flatten(),
  ))
}

#let picture(it, file) = if it.jpeg == "" {
  block(breakable: false, stack(spacing: 3pt, image(bytes(it.svg), format: "svg", width: 100%), note(it.caption)))
} else {
  box(width: 33%, inset: (right: 5pt, bottom: 5pt), stack(spacing: 3pt, image(file, width: 100%), note(it.caption)))
}

#block(width: 100%, inset: (top: 9pt), stroke: (top: 2.5pt + accent), stack(
  spacing: 8pt,
  strong-text(size: 7.5pt, fill: accent, tracking: 0.06em, upper[Video analytics evaluation]),
  strong-text(size: 21pt, report.title),
  text(fill: muted, report.subtitle),
))

#for (number, part) in report.parts.enumerate() {
  // A short summary shares its page.
  if number == 1 and report.parts.first().blocks.filter(it => it.kind == "cards").len() > 1 { pagebreak(weak: true) }
  heading(part.title)
  for (place, it) in part.blocks.enumerate() {
    if it.kind == "heading" { heading(level: 2, it.text) }
    else if it.kind == "text" { paragraph(it, it.lead != "" and part.blocks.at(place + 1, default: it).kind == "table") }
    else if it.kind == "cards" { cards(it) }
    else if it.kind == "table" { rows(it) }
    else { picture(it, str(number) + "-" + str(place) + ".jpg") }
  }
}
