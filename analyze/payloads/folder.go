package payloads

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"codex-assay/loaders/input"
	"codex-assay/loaders/router"
	"codex-assay/loaders/trace"
)

// maxPayload is the limit on a file that is measured, which can take fifty times its size in memory.
const maxPayload = 8 << 20

// folder joins the files of one directory into chains, by stem.
type folder struct {
	members map[string][]member
	// sample is any of the files, for the folder's name.
	sample *input.File

	chains   map[string]*chain
	reports  []placed
	used     []*input.File
	findings []trace.Finding
}

// read joins the files. With expected, the input has payloads somewhere.
func (f *folder) read(expected bool) {
	var unjoined []member
	for _, stem := range slices.Sorted(maps.Keys(f.members)) {
		members := f.members[stem]
		// The full file goes first, so that it is the decision where several files hold one.
		slices.SortFunc(members, func(a, b member) int {
			return cmp.Or(count(b.isFull())-count(a.isFull()), cmp.Compare(a.Name, b.Name))
		})
		unjoined = append(unjoined, f.readStem(stem, members)...)
	}
	for _, report := range f.reports {
		f.join(report)
	}
	if len(f.chains) == 0 && len(f.findings) == 0 {
		// A scenario in a folder of its own may have lost every file.
		for _, m := range unjoined {
			if expected && m.ext == ".json" && (m.isFull() || m.variant == "envelope") {
				f.parse(m)
			}
		}
		return
	}
	// Beside scenarios, a lone full text has lost its variants, and broken JSON may have been any payload.
	for _, m := range unjoined {
		if m.isFull() {
			f.readRendering(m)
		} else if m.ext == ".json" {
			f.parse(m)
		}
	}
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// readStem reads the files that share a stem, and returns those that nothing makes part of a scenario.
func (f *folder) readStem(stem string, members []member) (unjoined []member) {
	hasFull := members[0].isFull()
	hasVariant := slices.ContainsFunc(members, func(m member) bool { return m.variant != "" && !m.isFull() })
	var documents []Found
	for _, m := range members {
		if m.claimed {
			documents = append(documents, f.readPayloads(m, hasFull)...)
		}
	}
	f.place(stem, documents)
	for _, m := range members {
		switch {
		case m.claimed:
		case m.isSummary(), hasFull && hasVariant && m.variant != "":
			f.readRendering(m)
		default:
			unjoined = append(unjoined, m)
		}
	}
	return unjoined
}

func (f *folder) chain(name string, pos trace.Pos) *chain {
	if f.chains[name] == nil {
		f.chains[name] = &chain{pos: pos}
	}
	return f.chains[name]
}

// place puts a stem's documents into its chain. If they are of several calls, the later chains are numbered.
func (f *folder) place(stem string, documents []Found) {
	if len(documents) == 0 {
		return
	}
	trial, fits := chain{}, true
	for i := range documents {
		fits = fits && trial.take(&documents[i])
	}
	chains := []*chain{&trial}
	if !fits {
		chains = pair(documents)
	}
	for i, paired := range chains {
		found := paired.documents()
		c := f.chain(numbered(stem, i+1), found[0].pos)
		for _, document := range found {
			c.take(document)
		}
	}
}

// join hands a report's rows to the chains that their ids name.
func (f *folder) join(report placed) {
	var first *chain
	for i, recorded := range report.Comparison.Rows {
		r, name := row{recorded, report, i}, recorded.ID
		if f.members[name] == nil {
			name = cmp.Or(trace.Name(name), "unnamed")
		}
		c := f.chain(name, r.field("scenario_id"))
		c.rows, first = append(c.rows, r), cmp.Or(first, c)
	}
	if pos := report.at(report.Line); first == nil {
		stem, _, _ := strings.Cut(trace.BaseName(pos.File), ".")
		first = f.chain(stem, pos)
	}
	first.ledger.checkReport(report)
}

// readPayloads examines a claimed file. Comparison reports wait until every decision has been read.
func (f *folder) readPayloads(m member, besideFull bool) (found []Found) {
	f.used = append(f.used, m.File)
	documents := f.parse(m)
	for _, document := range documents {
		if document.Kind == router.KindComparison {
			f.reports = append(f.reports, placed{document, m.At})
		} else {
			found = append(found, examine(placed{document, m.At}))
		}
	}
	// A trimmed decision or a view is a variant of the full one, and its packet is still checked.
	if len(found) == 1 && besideFull && m.variant != "" && !m.isFull() && documents[0].Decision != nil {
		found[0].kind = router.KindPacket
		f.readRendering(m)
	}
	return found
}

func (f *folder) parse(m member) []router.Document {
	limit := int64(input.MaxDocument)
	if m.claimed {
		limit = maxPayload
	}
	text, ok := f.text(m, limit)
	if !ok {
		return nil
	}
	documents, damage := router.Parse(text)
	if damage != nil {
		f.lose(m, damage.Line, damage.Cause)
	}
	return documents
}

// readRendering measures a full text or a variant. Binary files are no payloads.
func (f *folder) readRendering(m member) {
	r := rendering{name: trace.Name(m.variant), pos: m.At(1), size: unmeasured("its file is empty or cannot be read")}
	text, ok := f.text(m, maxPayload)
	var damage *router.Damage
	if m.ext == ".json" || strings.TrimSpace(text) == "" {
		_, damage = router.Parse(text)
	} else if !m.isSummary() && (!utf8.ValidString(text) || strings.ContainsRune(text, 0)) {
		return
	}
	switch {
	case !ok:
	case damage != nil:
		f.lose(m, damage.Line, damage.Cause)
	default:
		shape := router.Measure(text)
		r.size, r.heaviest = measured(shape.Size), heaviest(shape.Keys)
	}
	if r.name == routerName {
		r.text = text
	}
	f.used = append(f.used, m.File)
	if c := f.chain(m.stem, r.pos); !m.isFull() {
		c.variants = append(c.variants, r)
	} else if c.decision == nil && c.full == nil {
		c.full = &r
	}
}

func (f *folder) text(m member, limit int64) (string, bool) {
	text, err := m.ReadWithin(limit)
	if err != nil {
		f.used, f.findings = append(f.used, m.File), append(f.findings, m.Unread(1, err))
	}
	return string(text), err == nil
}

func (f *folder) lose(m member, line int, cause string) {
	finding := trace.Found(trace.UnreadFile, m.At(line), "a file among router payloads could not be read: "+cause)
	f.used, f.findings = append(f.used, m.File), append(f.findings, finding)
}
