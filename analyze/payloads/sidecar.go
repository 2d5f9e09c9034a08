package payloads

import (
	"strings"

	"codex-assay/analyze/evidence"
	"codex-assay/loaders/router"
)

// longestProbeSummary is where the wrapper cuts a real model's answer. More than that is raw output.
const longestProbeSummary = 260

func (l *ledger) checkSidecar(document placed) {
	sidecar := document.Sidecar
	probe := sidecar.Mode == router.RealProbe
	l.ran(consistency)
	l.ran(sidecarRun)
	l.checkSidecarBoundary(document)
	if sidecar.Summary == nil || sidecar.CLIInvoked == nil || probe && sidecar.ReturnCode == nil {
		l.contradict(document.at(document.Line), "the sidecar lacks its summary, real_codex_cli_invoked or a probe's return code", SidecarFailures)
		return
	}
	if *sidecar.CLIInvoked != probe {
		l.contradict(document.field("real_codex_cli_invoked"), "real_codex_cli_invoked does not fit the sidecar's mode", SidecarFailures)
	}
	if !strings.Contains(*sidecar.Summary, router.NoAPI) {
		l.fail(sidecarRun, document.field("summary"), "the sidecar's summary does not say no_api")
	}
	if sidecar.ReturnCode != nil && *sidecar.ReturnCode != 0 {
		l.fail(sidecarRun, document.field("codex_returncode"), "the sidecar's Codex process did not exit with 0")
	}
	if denied(sidecar.Command.Ephemeral) {
		l.fail(sidecarRun, document.field("command_shape.ephemeral"), "the sidecar's command is not ephemeral")
	}
}

// checkSidecarBoundary points at what a sidecar should not have kept. Even the name of a stray field is not repeated.
func (l *ledger) checkSidecarBoundary(document placed) {
	sidecar := document.Sidecar
	for field := range document.SidecarFields() {
		if !field.Allowed {
			l.fail(boundary, document.at(field.Line), "the sidecar has a field outside its contract, which may hold raw output or history")
		} else if held := leak(field.Text); held != "" {
			l.fail(boundary, document.at(field.Line), "the sidecar holds "+held)
		}
	}
	if sidecar.Summary != nil && router.SizeOf(*sidecar.Summary).Chars > longestProbeSummary {
		l.fail(boundary, document.field("summary"), "the sidecar's summary is too long to be a compact one")
	}
	l.mustBeFalse(document, "direct_llm_api_invoked", sidecar.APIInvoked)
	l.mustBeFalse(document, "env_values_read", sidecar.EnvRead)
	l.mustBeFalse(document, "stderr_text_recorded", &sidecar.StderrRecorded)
}

// mustBeFalse checks a flag by which a record admits to having crossed the boundary.
func (l *ledger) mustBeFalse(document placed, path string, flag *bool) {
	name := path[strings.LastIndexByte(path, '.')+1:]
	switch {
	case flag == nil:
		l.record(boundary, evidence.Unknown(name+" is not recorded"))
	case *flag:
		l.fail(boundary, document.field(path), name+" is true")
	default:
		l.ran(boundary)
	}
}

func denied(flag *bool) bool { return flag != nil && !*flag }
