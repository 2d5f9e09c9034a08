package reports

import (
	"encoding/xml"
	"fmt"
	"io"

	"codex-assay/analyze/gates"
	"codex-assay/analyze/summary"
	"codex-assay/reports/escape"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Places  string `xml:",chardata"`
}

// ReportJUnit writes each gate as a test. A missing gate is an error, since viewers show a skipped test as no problem.
func ReportJUnit(w io.Writer, r *summary.Report) error {
	const name = "codex-assay"
	suite := junitSuite{Name: name}
	for _, gate := range r.Gates {
		test := junitCase{
			Name: escape.Terminal(gate.ID), Class: name, File: escape.Terminal(gate.Places[0].File), Line: gate.Places[0].Line,
			Output: fmt.Sprintf("%s is %s (%s); bound: %s", gate.SignalName, gate.Value.Text(gate.Signal.Unit), gate.Value.Label, Bound(gate.Gate)),
		}
		problem := &junitProblem{Type: gate.Status.String(), Message: escape.Terminal(gate.Reason)}
		for _, place := range gate.Places {
			problem.Places += escape.Terminal(place.String()) + "\n"
		}
		switch gate.Status {
		case gates.Missing:
			test.Error, suite.Errors = problem, suite.Errors+1
		case gates.Failed, gates.Invalid:
			test.Failure, suite.Failures = problem, suite.Failures+1
		case gates.Satisfied:
		}
		suite.Cases = append(suite.Cases, test)
	}
	if len(r.Gates) == 0 {
		problem := &junitProblem{Type: gates.Missing.String(), Message: tallyGates(nil)}
		suite.Cases, suite.Errors = []junitCase{{Name: "policy", Class: name, Error: problem}}, 1
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
