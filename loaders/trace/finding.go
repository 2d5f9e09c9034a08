package trace

import (
	"cmp"
	"strconv"
)

// Pos is a place in the input. File is relative to the path that the user gave.
type Pos struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Pos) String() string { return p.File + ":" + strconv.Itoa(p.Line) }

// Compare orders places by file, then line.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line))
}

// Finding is something that a reader of the report should know. Message holds no recorded text.
type Finding struct {
	Code string `json:"code"`
	Pos
	Message string `json:"message"`
	// Count is set where one finding stands for several of its kind in a file.
	Count int `json:"count,omitempty"`
	// Excerpt is recorded text with credentials masked. It is set only for local reports.
	Excerpt string `json:"excerpt,omitempty"`
}

// Codes of findings about reading.
const (
	// DamagedLine and UnreadFile mean that part of the input is lost.
	DamagedLine = "damaged_line"
	UnreadFile  = "unread_file"
	// TornTail is a last line that is still being written.
	TornTail = "torn_tail"
	// ForeignLine is a line, such as stderr, that was never part of the recording.
	ForeignLine  = "foreign_line"
	PassedOver   = "passed_over"
	BadTimestamp = "bad_timestamp"
	UnknownType  = "unknown_type"
)

// Found builds a finding.
func Found(code string, pos Pos, message string) Finding {
	return Finding{Code: code, Pos: pos, Message: message}
}

// LosesInput reports whether the finding means that part of the input is lost.
func (f Finding) LosesInput() bool { return f.Code == DamagedLine || f.Code == UnreadFile }

// Compare orders findings by place.
func (f Finding) Compare(g Finding) int {
	return cmp.Or(f.Pos.Compare(g.Pos), cmp.Compare(f.Code, g.Code), cmp.Compare(f.Message, g.Message))
}
