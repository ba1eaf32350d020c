// Sets report.json. Its strings are only ever shown, never evaluated, so users' text stays text.
#let report = json("report.json")
#let (ink, muted, rule, accent) = ("#1b2330", "#5d6877", "#d5dbe3", "#1f66c1").map(rgb)
#let banners = (
  caution: ("#8f6200", "#fdf6e6"),
  pass: ("#1c7a54", "#e9f5ef"),
  fail: ("#b3261e", "#fceceb"),
  inconclusive: ("#5d6877", "#f3f5f8"),
)
#let margin = (x: 19mm, top: 16mm, bottom: 19mm)
#let strong-text = text.with(weight: 600)
#let note = text.with(size: 7.3pt, fill: muted)

#set document(title: report.title + ": video analytics evaluation")
#let bundled = ("Inter", ..("Arabic", "Hebrew", "Devanagari", "Thai").map(script => "Noto Sans " + script))
#set text(font: bundled, size: 8.6pt, fill: ink, lang: "en", region: "gb")
#set text(features: (calt: 0), hyphenate: false)
#show regex("\\bp [=<] "): it => it.text.replace(" ", "\u{a0}")
#set par(leading: 0.58em, spacing: 1em)
#set block(spacing: 9pt)
#set page(
  paper: "a4",
  margin: margin,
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
    columns: (1fr,) * 4, gutter: 4pt, inset: 6pt, stroke: (x, y) => if 4 * y + x < it.cards.len() { 0.5pt + rule },
    ..it.cards.map(card => stack(
      spacing: 4.5pt,
      note(card.caption),
      strong-text(size: if card.figure.len() > 12 { 10pt } else { 14pt }, card.figure),
      ..card.detail.map(note),
    )),
  ))
}

#let rows(it, has-note) = {
  let (count, pairs) = (it.rows.first().len(), it.header == ())
  let abreast = it.header.len() == 6 and it.header.slice(0, 3) == it.header.slice(3)
  let header = it.header.map(cell => note(weight: 600, cell))
  let cells = it.rows.enumerate().map(((number, row)) => row.enumerate().map(((column, cell)) => {
    if it.total and number == it.rows.len() - 1 { strong-text(cell) }
    else if it.fine_print and "\n" in cell {
      let (first, ..rest) = cell.split("\n")
      let fill = if first in ("pass", "fail") { rgb(banners.at(first).first()) } else { ink }
      stack(spacing: 3.4pt, text(weight: if column == 0 or first == "inconclusive" { 400 } else { 600 }, fill: fill, first), ..rest.map(note))
    } else if pairs and column == 0 { text(fill: muted, cell) }
    // A crowded table breaks a cell before its interval, not inside it.
    else if count > 7 { cell.replace(" (", "\n(") } else { cell }
  }))
  titled(it.title)
  set text(size: 7.9pt)
  show regex("[0-9a-f]{32,64}"): text.with(font: "DejaVu Sans Mono", size: 6.8pt)
  // A row is kept on one page, unless it could be longer than one.
  set table.cell(breakable: it.rows.any(row => row.any(cell => cell.len() > 4000)))
  block(sticky: has-note, breakable: it.rows.len() > 18 or pairs or it.rows.any(row => row.join().len() > 300), width: if not pairs and count < 4 and it.words == 1 { 62% } else { 100% }, table(
    columns: if pairs { (34mm, 1fr) } else if it.fine_print { (1fr,) * count } else if count > 7 { count } else {
      range(count).map(column => if it.wide.at(column, default: false) { 1fr } else { auto })
    },
    align: (x, y) => (if x < it.words { left } else { right }) + (if y == 0 and not pairs { bottom } else { top }),
    inset: (x, y) => (y: 3.2pt, left: if x == 0 { 0pt } else if it.fine_print { 3pt } else if count > 7 { 8pt } else if x < it.words { 12pt } else { 18pt }, right: 0pt),
    stroke: (x, y) => (bottom: if y == 0 and not pairs { 0.5pt + muted } else { 0.4pt + rule },
      left: if abreast and x == 3 { 0.5pt + muted }),
    ..if not pairs { (table.header(..header),) },
    ..cells.flatten(),
  ))
}

#let picture(it, file) = if it.jpeg == "" {
  block(breakable: false, stack(spacing: 3pt, image(bytes(it.svg), format: "svg", width: 100%), note(it.caption)))
} else {
  box(width: 33%, inset: (right: 5pt, bottom: 5pt), stack(spacing: 3pt, image(file, width: 100%), note(it.caption)))
}

#let title = block(width: 100%, inset: (top: 9pt), stroke: (top: 2.5pt + accent), stack(
  spacing: 8pt,
  strong-text(size: 7.5pt, fill: accent, tracking: 0.06em, upper[Video analytics evaluation]),
  strong-text(size: 21pt, report.title),
  text(fill: muted, report.subtitle),
))

#let set-part(number, part) = {
  heading(part.title)
  for (place, it) in part.blocks.enumerate() {
    let next = part.blocks.at(place + 1, default: (kind: none))
    if it.kind == "heading" { heading(level: 2, it.text) }
    else if it.kind == "text" {
      // The closing words are kept together, so that no page holds only the log's hash.
      let leads-in = next.kind == "cards" or next.at("tone", default: none) == "caution" or number == report.parts.len() - 1
      paragraph(it, leads-in or (it.lead != "" and next.kind == "table"))
    }
    else if it.kind == "cards" { cards(it) }
    else if it.kind == "table" { rows(it, it.rows.len() <= 18 and next.at("tone", default: none) == "note") }
    else { picture(it, str(number) + "-" + str(place) + ".jpg") }
  }
}

// A little smaller, if that keeps it to one page. Beyond that it runs on.
#let on-one-page(body) = context {
  let (width, height) = (page.width - 2 * margin.x, page.height - margin.top - margin.bottom)
  let share = (100%, 95%, 90%, 85%, 80%).find(share => measure(body, width: width / float(share)).height * share < height)
  if share in (100%, none) { body } else { scale(share, reflow: true, block(width: width / float(share), body)) }
}

#let opening = title + set-part(0, report.parts.first())
#if report.front_page { on-one-page(opening) + pagebreak(weak: true) } else { opening }
#for (number, part) in report.parts.enumerate().slice(1) { set-part(number, part) }
#if report.notice != "" { paragraph((lead: "", text: report.notice, tone: "caution"), false) }
